//! The attributes of `limbic-sdk`. A derive looks for its own crate among the caller's dependencies, and
//! these point each at the SDK's copy instead.

use proc_macro::TokenStream;

/// Makes a struct or an enum into parameters that a scenario can write.
///
/// It derives `Serialize`, `Deserialize` and `JsonSchema`, so `#[serde(…)]` and `#[schemars(…)]` attributes
/// can follow it. Doc comments, defaults and ranges become help, error messages and sliders.
#[proc_macro_attribute]
pub fn parameters(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let attributes = r#"
        #[derive(
            ::limbic_sdk::prelude::Serialize,
            ::limbic_sdk::prelude::Deserialize,
            ::limbic_sdk::prelude::JsonSchema,
        )]
        #[serde(crate = "::limbic_sdk::prelude::serde")]
        #[schemars(crate = "::limbic_sdk::prelude::schemars")]
    "#;
    prefix(attributes, &arguments, item)
}

/// Makes a struct of numbers into a model's `Memory`, or into what an environment keeps in a buffer.
///
/// It derives `Clone`, `Copy`, `Pod` and `Zeroable`. The struct must have no padding, which holds if all of
/// its fields are made of `f32`, `u32` and `ActionId`.
#[proc_macro_attribute]
pub fn memory(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let attributes = r#"
        #[derive(Clone, Copy, ::limbic_sdk::prelude::Pod, ::limbic_sdk::prelude::Zeroable)]
        #[bytemuck(crate = "::limbic_sdk::prelude::bytemuck")]
        #[repr(C)]
    "#;
    prefix(attributes, &arguments, item)
}

fn prefix(attributes: &str, arguments: &TokenStream, item: TokenStream) -> TokenStream {
    let refusal = if arguments.is_empty() {
        ""
    } else {
        r#"compile_error!("this attribute takes no arguments");"#
    };
    let start: TokenStream = [refusal, attributes].concat().parse().expect("the text is Rust");
    start.into_iter().chain(item).collect()
}
