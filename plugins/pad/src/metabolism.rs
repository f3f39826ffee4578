//! Section 2.1(d): three resources, of which each class burns one for energy and recycles it into the others.

use limbic_sdk::prelude::*;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Metabolism {
    /// The energy that one unit of an agent's own resource gives. A full agent has 1.
    #[schemars(range(min = 0.0001, max = 1))]
    nourishment: f32,
    /// The most units that it can burn in a second.
    #[schemars(range(min = 0))]
    burn: f32,
    /// What each unit burnt turns into: units of the next resource, and of the one after.
    #[schemars(inner(range(min = 0, max = 100)))]
    recycle: [f32; 2],
    /// The most that it can carry of each of those. What it makes beyond that is wasted.
    #[schemars(range(min = 0, max = 1e6))]
    pub(crate) store: f32,
}

impl Default for Metabolism {
    fn default() -> Self {
        Self { nourishment: 0.1, burn: 0.5, recycle: [0.9, 0.3], store: 12.0 }
    }
}

/// What one agent has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Inventory {
    /// The index of the resource that it burns.
    pub(crate) class: usize,
    pub(crate) goods: [f32; 3],
    pub(crate) energy: f32,
}

impl Inventory {
    /// How much of a resource it can give away.
    pub(crate) fn spare(&self, resource: usize) -> f32 {
        if resource == self.class { 0.0 } else { self.goods[resource] }
    }
}

impl Metabolism {
    /// Spends `upkeep` a second, and burns food to make up for it.
    pub(crate) fn metabolise(&self, inventory: &mut Inventory, upkeep: f32, dt: f32) {
        inventory.energy -= upkeep * dt;
        let burnt = inventory.goods[inventory.class]
            .min(self.burn * dt)
            .min((1.0 - inventory.energy) / self.nourishment);
        inventory.energy = (inventory.energy + burnt * self.nourishment).clamp(0.0, 1.0);
        inventory.goods[inventory.class] -= burnt;
        for (step, share) in [1, 2].into_iter().zip(self.recycle) {
            let product = &mut inventory.goods[(inventory.class + step) % 3];
            *product = (*product + burnt * share).min(self.store);
        }
    }

    /// What it has to live on, in units of its resource.
    pub(crate) fn reserve(&self, inventory: &Inventory) -> f32 {
        inventory.goods[inventory.class] + inventory.energy / self.nourishment
    }

    /// How much more it would take to fill it.
    fn need(&self, inventory: &Inventory) -> f32 {
        (1.0 / self.nourishment - self.reserve(inventory)).max(0.0)
    }

    /// That need as a share of a full store of energy.
    pub(crate) fn hunger(&self, inventory: &Inventory) -> f32 {
        (self.need(inventory) * self.nourishment).min(1.0)
    }

    /// What each of two agents needs that the other can give. Their sum is Σ(r, p) of equation 3.13.
    pub(crate) fn trade_amounts(&self, inventories: &[Inventory; 2]) -> [f32; 2] {
        [0, 1].map(|side| {
            self.need(&inventories[side]).min(inventories[1 - side].spare(inventories[side].class))
        })
    }
}

/// Hands over the `trade_amounts`.
pub(crate) fn exchange(inventories: &mut [Inventory; 2], trade_amounts: [f32; 2]) {
    for (side, amount) in trade_amounts.into_iter().enumerate() {
        let resource = inventories[side].class;
        inventories[1 - side].goods[resource] -= amount;
        inventories[side].goods[resource] += amount;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_takes_what_it_needs_as_far_as_the_other_can_spare_it() {
        let mut inventories = [
            Inventory { class: 0, goods: [1.0, 2.0, 5.0], energy: 0.5 },
            Inventory { class: 1, goods: [9.0, 0.0, 0.0], energy: 0.2 },
        ];
        let trade_amounts = Metabolism::default().trade_amounts(&inventories);
        assert_eq!(trade_amounts, [4.0, 2.0]);
        exchange(&mut inventories, trade_amounts);
        assert_eq!(
            [inventories[0].goods, inventories[1].goods],
            [[5.0, 0.0, 5.0], [5.0, 2.0, 0.0]]
        );
    }

    #[test]
    fn food_becomes_energy_and_the_other_two_resources() {
        let mut inventory = Inventory { class: 2, goods: [0.0, 0.0, 2.0], energy: 0.5 };
        for _ in 0..100 {
            Metabolism::default().metabolise(&mut inventory, 0.01, 0.1);
        }
        assert!(
            (inventory.energy - 0.6).abs() < 1e-4
                && Vec3::from(inventory.goods).abs_diff_eq(Vec3::new(1.8, 0.6, 0.0), 1e-4),
            "{inventory:?}"
        );
    }
}
