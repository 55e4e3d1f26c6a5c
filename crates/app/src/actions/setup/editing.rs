//! Changing the configuration for an action, with the checks that keep the app able to open.

use researchx_core::{Error, ErrorCode, Result};

use crate::Context;
use crate::settings::{Draft, Settings};

/// Sets each key, or with `None` removes it, unless `check` refuses the settings as they stand while nobody else can
/// change them. Either all changes are made, or none, and never so that the app would not open. It gives the settings
/// that are then in force.
pub(super) async fn edit(
    context: Context<'_>,
    changes: &[(&str, Option<&str>)],
    check: impl FnOnce(&Settings) -> Result<()>,
) -> Result<Settings> {
    let runtime = context.runtime;
    let (file, environment) = (runtime.folders.config_file(), &runtime.options.environment);
    let _turn = researchx_store::wait_for_file(runtime.folders.home.join("locks/config.lock")).await?;

    let draft = Draft::new(&file, environment, changes, check).await?;
    let Draft { current, changed, .. } = &draft;
    let paths = |settings: &Settings| {
        let secrets = settings.secrets.file(&runtime.folders.home).path().to_owned();
        (
            secrets,
            settings.embedded.folder.clone(),
            settings.library.index_folder.clone(),
            settings.fetch.browser.clone(),
        )
    };
    let moves = changed.back_ends() != current.back_ends();
    if !context.actor.is_local() && (moves || paths(changed) != paths(current)) {
        let message = "only the person at the server's machine may change a setting that names a path or a back end";
        return Err(Error::new(ErrorCode::Forbidden, message, "Use `researchx config set` there."));
    }
    // Without its database no command would start, not even the one that sets it back.
    if moves {
        changed.open_database(&runtime.folders.home, environment).await?;
    }
    runtime.try_settings(changed.clone())?;
    let settings = draft.save(&file, environment)?;
    context.app.runtimes.outdate().await;
    if changes.iter().any(|(key, _)| key.starts_with("secrets")) {
        // Reading the settings again moves users' own keys to a vault that has just been configured.
        context.app.runtimes.main().await;
    }
    Ok(settings)
}
