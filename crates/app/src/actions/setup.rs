//! What this installation has, and setting it up: configuration, secrets, agents, providers and embedded models.

mod agents;
mod config;
mod doctor;
mod editing;
mod embedded;
mod gc;
mod providers;
mod secrets;
mod status;
mod tested;

pub use self::agents::{AgentList, ListAgents, ListedAgent};
pub use self::config::{
    AddToConfig, Configuration, Edit, GetConfig, Service, SetConfig, Setting, SettingList, ShowConfig,
};
pub use self::doctor::{Check, Diagnose, Diagnosis, Health, ProbedModel, Slot};
pub use self::embedded::{EmbeddedModel, ListModels, ModelList, PullModels};
pub use self::gc::CollectGarbage;
pub use self::providers::{FindProviders, FoundProvider, ProviderList};
pub(crate) use self::secrets::name_only;
pub use self::secrets::{DeleteSecret, ListSecrets, SecretList, SecretState, SetSecret, Store, Typed};
pub use self::status::{
    Availability, ChatModels, GetHealth, GetMetrics, GetStatus, ListChatModels, Liveliness, Offers, SlotStatus,
};
pub use self::tested::LastTest;
use crate::Descriptor;
use crate::action::describe;
pub use crate::providers::Basis;
pub use crate::settings::Origin;
pub use crate::settings::agents::Recipe;

pub(super) fn descriptors() -> Vec<Descriptor> {
    vec![
        describe::<ListModels>(),
        describe::<PullModels>(),
        describe::<ShowConfig>(),
        describe::<GetConfig>(),
        describe::<SetConfig>(),
        describe::<AddToConfig>(),
        describe::<ListSecrets>(),
        describe::<SetSecret>(),
        describe::<DeleteSecret>(),
        describe::<ListAgents>(),
        describe::<FindProviders>(),
        describe::<Diagnose>(),
        describe::<CollectGarbage>(),
        describe::<GetStatus>(),
        describe::<ListChatModels>(),
        describe::<GetHealth>(),
        describe::<GetMetrics>(),
    ]
}
