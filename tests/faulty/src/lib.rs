//! A plugin that misbehaves on request, for the tests.

use limbic_sdk::prelude::*;

/// A sensor that goes wrong.
#[derive(Deserialize, JsonSchema)]
struct Params {
    /// What goes wrong.
    fault: Fault,
    /// It goes wrong for an agent when this is above zero.
    when: Curve,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Fault {
    Panic,
    Nan,
    Constructor,
    Drop,
}

struct Faulty {
    fault: Fault,
    when: Input,
    output: Output,
}

impl Model for Faulty {
    type Params = Params;

    fn configure(params: Params, setup: &mut Setup<'_>) -> Result<Self, Problem> {
        assert!(params.fault != Fault::Constructor, "lost the instructions");
        Ok(Self {
            fault: params.fault,
            when: setup.curve(&params.when),
            output: setup.output(Port::new(setup.name(), "Zero")),
        })
    }
}

impl Sensor for Faulty {
    type Memory = ();

    fn sense(&self, agent: Agent<'_>, (): &mut ()) {
        if agent.get(self.when) > 0.0 {
            assert!(self.fault != Fault::Panic, "lost its head");
            agent.set(self.output, if self.fault == Fault::Nan { f32::NAN } else { 0.0 });
        }
    }
}

impl Drop for Faulty {
    fn drop(&mut self) {
        assert!(self.fault != Fault::Drop, "will not go quietly");
    }
}

export! { sensor "faulty" => Faulty }
