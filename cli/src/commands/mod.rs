//! The verbs. Each reads its arguments, asks the queries and prints a report.

mod capture;
mod change;
mod check;
mod completions;
mod cost;
mod coverage;
mod derived;
mod drift;
mod edges;
mod explain;
mod export;
mod generate;
mod graph;
mod guard;
mod infer;
mod init;
mod install;
mod json;
mod ledger;
mod lookup;
mod lsp;
mod man;
mod mcp;
mod mv;
mod neighbors;
mod new;
mod orient;
mod probe;
mod prove;
mod records;
mod renumber;
mod route;
mod rule;
mod run;
mod shadow;
mod show;
mod sweep;
mod tasks;
mod taxonomy;
mod verify;
mod writing;

use crate::compat;
use crate::context::{Context, Outcome};

#[derive(clap::Subcommand)]
// Only the verb that is run has its flags built.
#[command(defer = true)]
pub(crate) enum Verb {
    /// Govern this repository, and adopt the documents that it has
    Init(init::Args),
    /// Find what is broken or stale
    Check(check::Args),
    /// Name the passages that a change to the code made untrue
    Drift(drift::Args),
    /// Record what differs from a git revision, for `check --change`
    Change(change::Args),
    /// Resolve or validate the taxonomy, add a bundle to it, or describe it
    #[command(subcommand)]
    Taxonomy(taxonomy::Action),
    /// Say which documents to read before a task
    Route(route::Args),
    /// Say what a document is and relates to, or what governs a code path
    Explain(explain::Args),
    /// Print a document as it is on disk
    Show(show::Args),
    /// List the relations to and from a document
    Related(lookup::RelatedArgs),
    /// Find the document that has an identifier
    #[command(alias = compat::RESOLVE_IDENTIFIER)]
    ResolveIdentifier(lookup::ResolveArgs),
    /// List the documents that govern a path
    #[command(alias = compat::GOVERNING_DOCS_FOR_PATH, visible_alias = "governing")]
    GoverningDocsForPath(lookup::GoverningArgs),
    /// Read or quote JSON on standard input, for shell hooks
    #[command(subcommand)]
    Json(json::Action),
    /// List the rules of `check` and `guard`, or explain one
    Rule(rule::Args),
    /// Propose adoption tasks that hold today's findings
    Infer(infer::Args),
    /// List the adoption tasks with what they hold, or close or extend one
    Tasks(tasks::Args),
    /// Say how much of the governed scope has a document
    Coverage(coverage::Args),
    /// Draw the documents and their edges as Mermaid, DOT or HTML
    Graph(graph::Args),
    /// Move a document, a file or a folder, and rewrite what names it
    Mv(mv::Args),
    /// Give a new number to a document whose identifier another branch took too
    Renumber(renumber::Args),
    /// Write a new document of some kind
    New(new::Args),
    /// Say how much of what new documents needed was filled in for their authors
    Capture(capture::Args),
    /// Declare an edge, with its other half or its stamp
    Link(edges::LinkArgs),
    /// Remove an edge, with its other half
    Unlink(edges::UnlinkArgs),
    /// Put a document in force, and retire those that it supersedes
    Accept(records::AcceptArgs),
    /// Set or remove a facet on some documents
    Set(records::SetArgs),
    /// Remove a document, and the edges to it
    Rm(records::RemoveArgs),
    /// Replace one document with another
    Supersede(edges::SupersedeArgs),
    /// Record that a document was read against its code
    Verify(verify::Args),
    /// Serve the queries to a coding agent, over the Model Context Protocol
    Mcp(mcp::Args),
    /// Serve an editor over the Language Server Protocol
    Lsp(lsp::Args),
    /// Add hooks, skills and the gate to an agent host, git or GitHub
    Install(install::InstallArgs),
    /// Take out what `install` added
    Uninstall(install::UninstallArgs),
    /// Say what is installed, and whether each hook answers
    Doctor(install::DoctorArgs),
    /// Judge the record that agents keep: map, ledgers, plans, reach, hazards and addresses
    Guard(guard::Args),
    /// Write the indexes, the site navigation, the corpus descriptor and the rule files
    Generate(generate::Args),
    /// List the files that a command rebuilds, and check how git merges them
    Derived(derived::Args),
    /// Write the graph or a schema for other tools, whole or through a profile's filter
    Export(export::Args),
    /// Plan, record and grade sessions that measure whether agents use the corpus
    #[command(subcommand)]
    Probe(probe::Action),
    /// Brief an agent to read for contradictions, and verify what it reports
    #[command(subcommand)]
    Sweep(sweep::Action),
    /// Rank documents by how near their summaries are to a task in meaning, with a local model
    Neighbors(neighbors::Args),
    /// Log what `route` and `neighbors` make of your prompts, and compare them
    #[command(subcommand)]
    Shadow(shadow::Action),
    /// Show what each agent host loads on every turn, in bytes
    Cost(cost::Args),
    /// Record what landed, in the ledger of each area that this branch changed
    Ledger(ledger::Args),
    /// Hold an agent back until it has read the map, the inventory and the hazards
    #[command(subcommand)]
    Orient(orient::Action),
    /// Break each guard in a copy of the tree, and see that a test goes red
    Prove(prove::Args),
    /// Keep the record of a loop of agents, and land their branches
    #[command(subcommand)]
    Run(run::Action),
    /// Print the completion script for a shell
    Completions(completions::Args),
    /// Print the manual page, in roff
    Man,
}

impl Verb {
    /// Whether the verb needs `init` first, because an inferred taxonomy has nothing for it to use.
    fn needs_set_up(&self) -> bool {
        use Verb::*;
        matches!(
            self,
            Accept(_)
                | Capture(_)
                | Guard(_)
                | Infer(_)
                | Link(_)
                | New(_)
                | Renumber(_)
                | Rm(_)
                | Set(_)
                | Supersede(_)
                | Tasks(_)
                | Unlink(_)
                | Verify(_)
        )
    }

    pub(crate) fn run(self, cx: &Context) -> Outcome {
        if self.needs_set_up() {
            cx.governed_root()?;
        }
        match self {
            Verb::Init(args) => args.run(cx),
            Verb::Check(args) => args.run(cx),
            Verb::Drift(args) => args.run(cx),
            Verb::Change(args) => args.run(cx),
            Verb::Taxonomy(action) => action.run(cx),
            Verb::Route(args) => args.run(cx),
            Verb::Explain(args) => args.run(cx),
            Verb::Show(args) => args.run(cx),
            Verb::Related(args) => args.run(cx),
            Verb::ResolveIdentifier(args) => args.run(cx),
            Verb::GoverningDocsForPath(args) => args.run(cx),
            Verb::Json(action) => json::run(action, cx),
            Verb::Rule(args) => args.run(cx),
            Verb::Infer(args) => args.run(cx),
            Verb::Coverage(args) => args.run(cx),
            Verb::Graph(args) => args.run(cx),
            Verb::Mv(args) => args.run(cx),
            Verb::Renumber(args) => args.run(cx),
            Verb::New(args) => args.run(cx),
            Verb::Capture(args) => args.run(cx),
            Verb::Link(args) => args.run(cx),
            Verb::Unlink(args) => args.run(cx),
            Verb::Accept(args) => args.run(cx),
            Verb::Set(args) => args.run(cx),
            Verb::Rm(args) => args.run(cx),
            Verb::Tasks(args) => args.run(cx),
            Verb::Supersede(args) => args.run(cx),
            Verb::Verify(args) => args.run(cx),
            Verb::Mcp(args) => args.run(cx),
            Verb::Lsp(args) => args.run(cx),
            Verb::Install(args) => args.run(cx),
            Verb::Uninstall(args) => args.run(cx),
            Verb::Doctor(args) => args.run(cx),
            Verb::Guard(args) => args.run(cx),
            Verb::Generate(args) => args.run(cx),
            Verb::Derived(args) => args.run(cx),
            Verb::Export(args) => args.run(cx),
            Verb::Probe(action) => action.run(cx),
            Verb::Sweep(action) => action.run(cx),
            Verb::Neighbors(args) => args.run(cx),
            Verb::Shadow(action) => action.run(cx),
            Verb::Orient(action) => action.run(cx),
            Verb::Prove(args) => args.run(cx),
            Verb::Completions(args) => args.run(cx),
            Verb::Ledger(args) => args.run(cx),
            Verb::Cost(args) => args.run(cx),
            Verb::Man => man::run(cx),
            Verb::Run(action) => action.run(cx),
        }
    }
}
