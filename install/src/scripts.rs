//! The paths of the scripts that git's hooks, the hosts and `doctor` call.

pub(crate) const GATE: &str = ".headwater/hooks/gate.sh";
pub(crate) const GUARD: &str = ".headwater/hooks/guard.sh";
pub(crate) const ORIENT: &str = ".headwater/hooks/orient.sh";
pub(crate) const PUSH: &str = ".headwater/hooks/push.sh";
