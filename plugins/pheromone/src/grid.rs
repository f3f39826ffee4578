//! Section 3.1 of Delgado and Aylett, "Do Virtual Sheep Smell Emotion?": the density of each odour on a
//! grid.

use crate::dispersal::{self, Dispersal, Thinning};
use crate::own_scent;
use crate::voxels::Voxels;
use limbic_sdk::prelude::*;

/// Scent on a grid, flat or of voxels as the world is. It drifts with the wind, diffuses, and is thinned
/// by rain, warmth and sun.
///
/// It has a field for each odour that a population `emits`, in kg/m³.
///
/// ```toml
/// [environments.air]
/// model = "scent-grid"
/// diffusivity = 2
/// thinning.half_life = 6
/// ```
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Params {
    /// What an agent releases at an intensity of 1, in kilograms per second.
    #[schemars(range(min = 0, max = 1000))]
    release: f32,
    /// How fast eddies spread scent, in square metres per second.
    #[schemars(range(min = 0, max = 1000))]
    diffusivity: Curve,
    /// How it fades.
    thinning: Thinning,
    /// The side of a cell in metres. By default it is 2, or more if that would make a million of them.
    #[schemars(range(min = 0.001, max = 100_000))]
    cell: Option<f32>,
    /// In a flat world, the depth of the air that scent mixes through, in metres.
    #[schemars(range(min = 0.001, max = 10_000))]
    depth: f32,
    /// Whether the world's walls keep scent in. Otherwise the wind carries it off over them.
    enclosed: bool,
}

impl Default for Params {
    fn default() -> Self {
        Self {
            release: 4e-11,
            diffusivity: Curve::constant(4.0),
            thinning: Thinning::with_half_life(3.0),
            cell: None,
            depth: 2.0,
            enclosed: false,
        }
    }
}

const USUAL_CELLS: usize = 1 << 20;
const MOST_CELLS: usize = 1 << 24;

struct OdourGrid {
    odour: Odour,
    field: Field,
    total: Output,
    /// At each node, in seconds of release. It is empty while there is no scent.
    amounts: Buffer<f32>,
}

pub(crate) struct ScentGrid {
    voxels: Voxels,
    release: f32,
    depth: f32,
    diffusivity: Input,
    dispersal: Dispersal,
    /// The part of a cell by which the lattice has moved.
    offset: Buffer<Vec3>,
    scents: Vec<OdourGrid>,
}

impl Model for ScentGrid {
    type Params = Params;

    fn configure(params: Params, setup: &mut Setup<'_>) -> Result<Self, Problem> {
        let voxels = |cell| Voxels::new(setup.space(), cell, params.enclosed);
        let fitting = |mut cell: f32, most| {
            while voxels(cell).len() > most {
                cell *= 1.25;
            }
            cell
        };
        let cell = params.cell.unwrap_or_else(|| fitting(2.0, USUAL_CELLS));
        if voxels(cell).len() > MOST_CELLS {
            return Err(Problem::new(format!("this makes over {MOST_CELLS} cells"))
                .help(format!(
                    "give a `cell` of {:.3} m or more",
                    fitting(cell, MOST_CELLS) + 0.0005
                ))
                .at("cell"));
        }
        let voxels = voxels(cell);
        let diffusivity = params.diffusivity.as_constant().unwrap_or(0.0);
        let density = params.release / voxels.volume(params.depth);
        let own = own_scent::bound(params.thinning.lifetime(), |age| {
            density * voxels.most_at_a_node(diffusivity * age) * params.thinning.most_left(age)
        });
        let scents = setup.odours().map(|(name, odour)| OdourGrid {
            odour,
            field: dispersal::concentration((name, odour), own.clone(), setup),
            total: dispersal::total(name, setup),
            amounts: setup.buffer(),
        });
        Ok(Self {
            scents: scents.collect(),
            voxels,
            release: params.release,
            depth: params.depth,
            diffusivity: setup.curve(&params.diffusivity),
            dispersal: Dispersal::new(&params.thinning, setup),
            offset: setup.buffer(),
        })
    }
}

impl Environment for ScentGrid {
    fn advance(&self, world: World<'_>, store: &mut Store<'_>) {
        let mut offset = store.take(self.offset);
        offset.resize(1, Vec3::ZERO);
        let before = offset[0];
        let kept = self.dispersal.kept(world);
        let shift = self.voxels.drift(&mut offset[0], self.dispersal.drift(world));
        store.put(self.offset, offset);

        for scent in &self.scents {
            let mut amounts = store.take(scent.amounts);
            let emissions = world.emissions(scent.odour);
            // The length also differs once an event has changed the size of the cells.
            if amounts.len() != self.voxels.len() {
                amounts = vec![0.0; if emissions.is_empty() { 0 } else { self.voxels.len() }];
            }
            for amount in &mut amounts {
                *amount *= kept;
            }
            for emission in emissions {
                for (node, share) in self.voxels.around(emission.at, before) {
                    amounts[node] += share * emission.intensity * world.dt();
                }
            }
            self.voxels.shift_and_diffuse(
                &mut amounts,
                shift,
                world.get(self.diffusivity) * world.dt(),
            );
            let total: f64 = amounts.iter().copied().map(f64::from).sum();
            world.set(scent.total, total as f32 * self.release);
            store.put(scent.amounts, if total > 0.0 { amounts } else { Vec::new() });
        }
    }

    fn sample(&self, field: Field, store: Stored<'_>, points: &[Vec3], values: &mut [f32]) {
        let Some(scent) = self.scents.iter().find(|scent| scent.field == field) else { return };
        let amounts = store.get(scent.amounts);
        let [offset] = store.get(self.offset) else { return };
        if amounts.len() != self.voxels.len() {
            return;
        }
        let density = self.release / self.voxels.volume(self.depth);
        for (point, value) in points.iter().zip(values) {
            let nodes = self.voxels.around(*point, *offset);
            *value = density * nodes.map(|(node, share)| amounts[node] * share).sum::<f32>();
        }
    }
}
