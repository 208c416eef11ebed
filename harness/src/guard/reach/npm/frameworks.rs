//! Dependencies that load files by their place.

use serde_json::Value;

pub(super) struct Framework {
    dependency: &'static str,
    /// Where its sources may lie, from the package.
    pub(super) folders: &'static [&'static str],
    /// Patterns below those, with spaces between them.
    pub(super) loads: &'static str,
    /// The starts of specifiers that it maps, each with its place below those folders.
    pub(super) aliases: &'static [(&'static str, &'static str)],
}

const FRAMEWORKS: &[Framework] = &[
    Framework {
        dependency: "next",
        folders: &[".", "src"],
        loads: "pages/** middleware.* proxy.* instrumentation*.* mdx-components.* \
            app/**/page.* app/**/layout.* app/**/route.* app/**/template.* app/**/default.* \
            app/**/loading.* app/**/*error.* app/**/*not-found.* app/**/*icon.* \
            app/**/*-image.* app/**/sitemap.* app/robots.* app/manifest.*",
        aliases: &[],
    },
    Framework {
        dependency: "nuxt",
        folders: &[".", "src", "app"],
        loads: "app.vue error.vue app.config.* pages/** layouts/** components/** composables/** \
            middleware/** plugins/** utils/** server/**",
        aliases: &[("~/", ""), ("@/", ""), ("~~/", ""), ("@@/", "")],
    },
    Framework {
        dependency: "@sveltejs/kit",
        folders: &["src"],
        loads: "routes/**/+* hooks.* params.* params/* service-worker.* service-worker/index.* \
            instrumentation.server.*",
        aliases: &[("$lib", "lib")],
    },
    Framework {
        dependency: "astro",
        folders: &[".", "src"],
        loads: "pages/** middleware.* middleware/index.* actions/index.* content.config.* \
            content/config.*",
        aliases: &[],
    },
    Framework { dependency: "react-scripts", folders: &["src"], loads: "index.*", aliases: &[] },
];

pub(super) fn used_by(manifest: &Value) -> impl Iterator<Item = &'static Framework> {
    let lists = ["dependencies", "devDependencies"].map(|it| &manifest[it]);
    FRAMEWORKS.iter().filter(move |it| lists.iter().any(|list| list.get(it.dependency).is_some()))
}
