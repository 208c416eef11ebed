//! Closed sets of names, spelled once for files, flags and reports.

/// An enum whose variants each have a name. Parsing a wrong name gives a `Fault` that offers one.
macro_rules! named {
    ($(#[$doc:meta])* pub enum $set:ident { $($variant:ident = $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Deserialize, serde::Serialize)]
        pub enum $set {
            $(#[serde(rename = $name)] $variant,)*
        }

        impl $set {
            pub const ALL: &[$set] = &[$($set::$variant,)*];

            pub fn name(self) -> &'static str {
                match self {
                    $($set::$variant => $name,)*
                }
            }
        }

        impl std::fmt::Display for $set {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl std::str::FromStr for $set {
            type Err = headwater_engine::Fault;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                let known = Self::ALL.iter().copied().find(|it| it.name() == text);
                known.ok_or_else(|| serde::de::Error::unknown_variant(text, &[$($name,)*]))
            }
        }
    };
}
