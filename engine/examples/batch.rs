//! Steps many cart-poles on a pool of two threads, each with a cart of its own mass.

use phalanx::{Batch, Field, Model};

const CART_POLE: &str = r#"<mujoco><worldbody>
  <body><joint name="rail" type="slide" axis="1 0 0"/><geom size="0.1" mass="1"/>
    <body><joint axis="0 1 0"/><geom type="capsule" size="0.02" fromto="0 0 0 0 0 0.5" mass="0.1"/></body>
  </body></worldbody><actuator><motor joint="rail"/></actuator></mujoco>"#;

const WORLDS: usize = 1024;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let model = Model::from_xml(CART_POLE)?;
    let mut batch = Batch::new(&model, WORLDS)?;

    let mut masses = batch.get(Field::BodyMass);
    for (world, row) in masses.chunks_mut(model.bodies().len()).enumerate() {
        row[1] += world as f32 / WORLDS as f32;
    }
    batch.set(Field::BodyMass, &masses)?;
    batch.set(Field::Ctrl, &[1.0; WORLDS])?;

    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build()?;
    pool.install(|| batch.step(500));

    let positions = batch.get(Field::Qpos);
    println!(
        "The lightest cart went {:.2} m, and the heaviest {:.2} m.",
        positions[0],
        positions[2 * (WORLDS - 1)]
    );
    Ok(())
}
