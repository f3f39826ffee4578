//! Runs egui for one frame, which needs no window.

use crate::scene::DrawList;
use egui::{ClippedPrimitive, Context, PlatformOutput, RawInput, TexturesDelta};

/// The interface of one frame, as triangles. Its worlds are in the draw list.
pub(crate) struct UiFrame {
    pub(crate) primitives: Vec<ClippedPrimitive>,
    pub(crate) textures: TexturesDelta,
    /// Pixels to a point.
    pub(crate) scale: f32,
    pub(crate) requests: PlatformOutput,
}

impl UiFrame {
    /// All of a frame's own work. It needs no window.
    pub(crate) fn compose(
        ctx: &Context,
        input: RawInput,
        draw_list: &mut DrawList,
        mut show: impl FnMut(&Context, &mut DrawList),
    ) -> Self {
        let output = ctx.run(input, |ctx| {
            draw_list.clear();
            show(ctx, draw_list);
        });
        let scale = output.pixels_per_point;
        let textures = output.textures_delta;
        Self {
            primitives: ctx.tessellate(output.shapes, scale),
            textures,
            scale,
            requests: output.platform_output,
        }
    }
}
