//! The few settings of git that decide which files a repository has.

use std::path::PathBuf;

use gix_config::file::{Metadata, includes, init};
use gix_config::path::interpolate;
use gix_config::{File, Source};

use super::location::Location;

pub(super) struct Config {
    pub(super) excludes_file: Option<PathBuf>,
    pub(super) ignores_case: bool,
    pub(super) is_sparse: bool,
    pub(super) hash: gix_hash::Kind,
}

impl Config {
    /// `exists` is asked about each file that may hold settings, before that is read.
    pub(super) fn read(
        location: &Location,
        mut exists: impl FnMut(PathBuf) -> bool,
    ) -> gix_error::Result<Config> {
        let variable = &mut |name: &str| std::env::var_os(name);
        let home = std::env::home_dir();
        let paths = interpolate::Context { home_dir: home.as_deref(), ..Default::default() };
        let git_dir = Some(location.git_dir.as_std_path());
        let conditions = includes::conditional::Context { git_dir, branch_name: None };
        let includes = includes::Options::follow(paths, conditions);
        let options = init::Options { includes, lossy: true, ignore_io_errors: true };

        let of_user = [Source::System, Source::Git, Source::User];
        let of_user = of_user.map(|it| (it, it.storage_location(variable)));
        let of_repository = [
            (Source::Local, Some(location.common_dir.join("config").into())),
            (Source::Worktree, Some(location.git_dir.join("config.worktree").into())),
        ];
        let files = of_user.into_iter().chain(of_repository).filter_map(|(source, path)| {
            Some(Metadata::from(source).at(path.filter(|it| exists(it.clone()))?))
        });
        let mut file = File::from_paths_metadata(files, options)?.unwrap_or_default();
        if let Some(overrides) = File::from_env(options)? {
            file.append(overrides)?;
        }

        let excludes_file = match file.path("core.excludesFile") {
            // An empty value turns the default off.
            Some(path) => path.interpolate(paths).ok(),
            None => gix_path::env::xdg_config("ignore", variable),
        };
        let is_sha256 = file.string("extensions.objectFormat").is_some_and(|it| it == "sha256");
        Ok(Config {
            excludes_file: excludes_file.map(|it| location.top.as_std_path().join(it)),
            ignores_case: file.boolean("core.ignoreCase")?.unwrap_or(false),
            is_sparse: file.boolean("core.sparseCheckout")?.unwrap_or(false),
            hash: if is_sha256 { gix_hash::Kind::Sha256 } else { gix_hash::Kind::Sha1 },
        })
    }
}
