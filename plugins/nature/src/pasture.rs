//! Grass that is eaten and grows back.

use limbic_sdk::prelude::*;

/// A lawn of square patches, which grazers crop and time restores.
///
/// Its field `grass` is the height of the grass, from 0 to 1. Its field `bite` is the share of a full
/// mouthful that a grazer gets there: less where the grass is short, or shared with others.
///
/// ```toml
/// [environments.field]
/// model = "pasture"
/// grazers = "sheep"
/// regrowth = 600
/// ```
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Params {
    /// The populations that eat it.
    grazers: Option<Names>,
    /// Their signal, from 0 to 1, for how hard they are eating.
    eating: String,
    /// The area of full grass that a grazer eats in a second, in square metres.
    #[schemars(range(min = 0, max = 1000))]
    bite: Curve,
    /// The half-life with which a patch grows back to its full height, in seconds.
    #[schemars(range(min = 0))]
    regrowth: Curve,
    /// How far below 1 the full height of the poorest ground is.
    #[schemars(range(min = 0, max = 1))]
    patchiness: f32,
    /// The side of a patch in metres.
    #[schemars(range(min = 0.01, max = 100_000))]
    cell: f32,
}

impl Default for Params {
    fn default() -> Self {
        Self {
            grazers: None,
            eating: "eating".to_owned(),
            bite: Curve::constant(0.2),
            regrowth: Curve::constant(600.0),
            patchiness: 0.3,
            cell: 2.0,
        }
    }
}

const MOST_PATCHES: f32 = 16e6;
/// Good and poor ground alternate over about this many patches.
const NOISE_SCALE: f32 = 6.0;

#[memory]
struct Patch {
    /// From 0 for the best ground to 1 for the poorest.
    infertility: f32,
    grass: f32,
    bite: f32,
}

pub(crate) struct Pasture {
    size: Vec2,
    cells: [usize; 2],
    patchiness: f32,
    grazers: Vec<(CrowdId, Public)>,
    bite: Input,
    regrowth: Input,
    patches: Buffer<Patch>,
    grass: Field,
}

impl Model for Pasture {
    type Params = Params;

    fn configure(params: Params, setup: &mut Setup<'_>) -> Result<Self, Problem> {
        let size = setup.space().size.truncate();
        let cells = (size / params.cell).round().max(Vec2::ONE);
        if cells.element_product() > MOST_PATCHES {
            let least = (size.element_product() / MOST_PATCHES).sqrt() * 1.01;
            return Err(Problem::new(format!("this makes {} patches", cells.element_product()))
                .help(format!("give a `cell` of {least:.2} m or more"))
                .at("cell"));
        }
        let crowds = match &params.grazers {
            Some(grazers) => setup.crowds(Some(grazers), &Curve::constant(params.cell)),
            None => Ok(Vec::new()),
        };
        let crowds = crowds.map_err(|problem| problem.at("grazers"))?.into_iter();
        let grazers =
            crowds.map(|crowd| (crowd, setup.public(crowd, &params.eating, None))).collect();
        let grass = setup.field(Port::new("grass", "The height of the grass"));
        setup.field(Port::new("bite", "The share of a full mouthful that a grazer gets"));
        Ok(Self {
            size,
            cells: cells.to_array().map(|count| count as usize),
            patchiness: params.patchiness,
            grazers,
            bite: setup.curve(&params.bite),
            regrowth: setup.curve(&params.regrowth),
            patches: setup.buffer(),
            grass,
        })
    }
}

impl Pasture {
    fn index(&self, point: Vec2) -> usize {
        let cell_along = |axis: usize| {
            let exact = (point[axis] / self.size[axis] + 0.5) * self.cells[axis] as f32;
            (exact as usize).min(self.cells[axis] - 1)
        };
        cell_along(1) * self.cells[0] + cell_along(0)
    }

    /// Ungrazed ground, whose quality varies smoothly between random corners.
    fn generate(&self, seed: u64) -> Vec<Patch> {
        let patch = |index: usize| {
            let at = Vec2::new((index % self.cells[0]) as f32, (index / self.cells[0]) as f32)
                / NOISE_SCALE;
            let share = at.fract() * at.fract() * (3.0 - 2.0 * at.fract());
            let corner = |x, y| Random::keyed(seed, at.x as u32 + x, at.y as u64 + y, 0).unit();
            let along_x = |y| corner(0, y) * (1.0 - share.x) + corner(1, y) * share.x;
            let below = along_x(0);
            let above = along_x(1);
            let infertility = below * (1.0 - share.y) + above * share.y;
            Patch { infertility, grass: 1.0 - self.patchiness * infertility, bite: 0.0 }
        };
        (0..self.cells[0] * self.cells[1]).map(patch).collect()
    }
}

/// The share of a full mouthful that each grazer gets, when together they would clear the patch `demand`
/// times over if its grass were full and stayed so. They eat in proportion to what is left.
fn bite_share(grass: f32, demand: f32) -> f32 {
    if demand < 1e-6 { grass } else { -grass * libm::expm1f(-demand) / demand }
}

impl Environment for Pasture {
    fn advance(&self, world: World<'_>, store: &mut Store<'_>) {
        let mut patches = store.take(self.patches);
        if patches.len() != self.cells[0] * self.cells[1] {
            patches = self.generate(world.random().bits());
        }
        // Until each patch is settled below, its `bite` holds the demand on it.
        for patch in &mut patches {
            patch.bite = 0.0;
        }
        let area = self.size.element_product() / patches.len() as f32;
        let demand_each = world.get(self.bite) * world.dt() / area;
        for (crowd, eating) in &self.grazers {
            let crowd = world.crowd(*crowd);
            let grazers =
                crowd.positions(0).iter().zip(crowd.positions(1)).zip(crowd.values(*eating));
            for ((x, y), eating) in grazers.take(crowd.len()) {
                patches[self.index(Vec2::new(*x, *y))].bite += demand_each * eating.clamp(0.0, 1.0);
            }
        }
        let growth = math::smoothing_factor(world.get(self.regrowth), world.dt());
        for patch in &mut patches {
            let demand = patch.bite;
            let full = 1.0 - self.patchiness * patch.infertility;
            patch.bite = bite_share(patch.grass, demand);
            let left = (patch.grass - patch.bite * demand).max(0.0);
            patch.grass = math::flush(left + (full - left) * growth);
        }
        store.put(self.patches, patches);
    }

    fn sample(&self, field: Field, store: Stored<'_>, points: &[Vec3], values: &mut [f32]) {
        let patches = store.get(self.patches);
        for (point, value) in points.iter().zip(values) {
            let read = |patch: &Patch| if field == self.grass { patch.grass } else { patch.bite };
            // Before the first tick there are no patches.
            *value =
                patches.get(self.index(point.truncate())).map_or(1.0 - self.patchiness / 2.0, read);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn however_many_graze_a_patch_they_share_no_more_than_is_there() {
        assert_eq!(bite_share(0.6, 0.0), 0.6);
        assert!((bite_share(0.6, 2_f32.ln()) * 2_f32.ln() - 0.3).abs() < 1e-6);
        assert!((bite_share(0.6, 1000.0) * 1000.0 - 0.6).abs() < 1e-6);
    }
}
