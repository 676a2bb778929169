//! Twenty public models, written with nothing but the public interface of `bayes-core`.
//!
//! They are what its speed is measured on, and what is compared with reference posteriors.

mod data;
mod discrete;
mod gaussian;
mod structured;

use std::path::Path;

use anyhow::{Context, Result, bail};
use bayes_core::Model;

use crate::data::Data;

/// The public model of this name, on the `data.json` in a folder.
pub fn public_model(name: &str, folder: &Path) -> Result<Model> {
    let data = Data::read(folder).with_context(|| format!("`{name}` is taken for a public model"))?;
    Ok(match name {
        "arK" => gaussian::autoregression(&data.vector("y")?, data.count("K")?)?,
        "earnings-logearn_height" => gaussian::earnings(&data.vector("earn")?, &data.vector("height")?)?,
        "eight_schools_noncentered" => gaussian::eight_schools(&data.vector("y")?, &data.vector("sigma")?)?,
        "garch11" => gaussian::garch(&data.vector("y")?, data.number("sigma1")?)?,
        "gp_regr" => gaussian::gaussian_process(&data.vector("x")?, &data.vector("y")?)?,
        "kidiq-kidscore_momiq" => gaussian::kid_iq(&data.vector("kid_score")?, &data.vector("mom_iq")?)?,
        "low_dim_gauss_mix" => gaussian::mixture(&data.vector("y")?)?,
        "sblrc-blr" => gaussian::regression(&data.matrix("X")?, &data.vector("y")?)?,

        "args_facets" => discrete::rater_facets(&data)?,
        "epilepsy" => discrete::epilepsy(&data)?,
        "gp_pois_regr" => discrete::poisson_process(&data)?,
        "irt_2pl" => discrete::item_response(&data)?,
        "nes_dirichlet" => discrete::party_by_ideology(&data)?,
        "seeds" => discrete::seeds(&data)?,
        "wells" => discrete::wells(&data)?,

        "diamonds" => structured::diamonds(&data)?,
        "kilpisjarvi" => structured::summer_temperatures(&data)?,
        "mesquite_mvn" => structured::mesquite(&data)?,
        "mixture_3" => structured::three_normals(&data)?,
        "radon_lkj" => structured::radon(&data)?,
        _ => bail!("there is no model called `{name}`"),
    })
}
