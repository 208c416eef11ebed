//! What a repository exposes to those who adopt it.

use serde::Deserialize;

use super::Named;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Surface {
    pub adopter_documents: Vec<String>,
    pub local_roots: Vec<String>,
    pub commands: Vec<String>,
    pub prerequisites: Vec<String>,
    pub integration_points: Named<IntegrationPoint>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct IntegrationPoint {
    pub depends_on: Vec<String>,
}
