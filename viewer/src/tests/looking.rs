//! What is drawn.

use super::*;
use crate::scene::DrawLayer;
use crate::session::Dialog;

#[test]
fn every_shipped_scenario_is_drawn_and_explained_at_any_size() {
    for name in limbic_runtime::shipped_names() {
        let mut harness = Harness::new(&SessionOptions { at: 3, ..options(name, &[]) });
        let mut creatures = harness.session.player.frame.panes[0]
            .populations
            .iter()
            .flat_map(|members| &members.creatures);
        harness.session.view.selected = creatures.next().map(|first| first.id);
        harness.session.view.tuning = true;
        for size in [vec2(200.0, 120.0), vec2(1920.0, 1080.0)] {
            harness.size = size;
            harness.press(Key::Num3);
            harness.settle();
        }
        let meshes = |layer| harness.draw_list.panes[0].buffers.meshes(layer);
        for mesh in [DrawLayer::Ground, DrawLayer::Solids, DrawLayer::Translucent]
            .into_iter()
            .flat_map(meshes)
        {
            assert!(
                mesh.vertices
                    .iter()
                    .all(|vertex| vertex.position.is_finite() && vertex.normal.is_finite()),
                "{name}"
            );
            assert!(
                mesh.indices.iter().all(|index| usize::from(*index) < mesh.vertices.len()),
                "{name}"
            );
        }
        assert!(meshes(DrawLayer::Ground).count() > 0, "{name}");
        let selection = &harness.session.player.frame.panes[0].selection;
        assert!(
            selection
                .iter()
                .all(|selection| selection.explanation.as_ref().is_some_and(Result::is_ok)),
            "{name}"
        );
    }
}

#[test]
fn the_ground_under_the_pointer_is_where_it_appears_on_a_map_and_in_3d() {
    let mut harness = Harness::new(&options("sheep", &[]));
    for _ in 0..2 {
        let eye = harness.draw_list.panes[0].eye;
        let point = glam::Vec3::new(4.0, 3.0, 0.0);
        let (spot, _) = eye.project(point).unwrap();
        assert!(
            spot.x > eye.rect.center().x && spot.y < eye.rect.center().y,
            "north-east is up and to the right"
        );
        assert!(eye.under(spot, 0.0).abs_diff_eq(point, 0.01));
        harness.press(Key::Num3);
    }
}

#[test]
fn the_question_mark_lists_the_keys() {
    let mut harness = Harness::new(&options("boids", &[]));
    harness.frame(vec![Event::Text("?".to_owned())]);
    assert!(matches!(harness.session.dialog, Some(Dialog::Keys)));
    harness.frame(Vec::new());
    harness.press(Key::Escape);
    assert!(harness.session.dialog.is_none());
}

#[test]
fn frights_are_drawn_and_marked_and_a_click_on_a_cause_goes_to_it() {
    let options = SessionOptions { at: 355, select: Some(0), ..options("sheep", &[]) };
    let mut harness = Harness::new(&options);
    let pane = |harness: &Harness| Arc::clone(&harness.session.player.frame);
    let frame = pane(&harness);
    assert!(
        frame.panes[0].frights.iter().any(|arrow| arrow.is_of_selected && arrow.from.is_some())
    );
    let account = frame.panes[0].selection.as_ref().unwrap().account.clone().unwrap().unwrap();
    let cause = account.why[1].cause.unwrap();
    assert!(frame.panes[0].fright_times.contains(&(cause.step as f64 * 0.1)));

    // The second sentence is somewhere near the top of the inspector.
    let left = harness.draw_list.panes[0].eye.rect.right() + 60.0;
    for height in (110_u16..200).step_by(6).map(f32::from) {
        if harness.session.view.selected == Some(0) {
            harness.drag(&[Pos2::new(left, height)]);
        }
    }
    assert_eq!((harness.session.view.selected, pane(&harness).tick), (Some(cause.id), cause.step));
    let arrows = &pane(&harness).panes[0].frights;
    assert!(
        arrows.iter().any(|arrow| arrow.is_of_selected && arrow.age.abs() < 1e-6),
        "rewinding keeps the tracing"
    );
}
