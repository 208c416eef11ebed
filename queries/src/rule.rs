//! The table of rules.
//!
//! `compat` says why a new rule is a warning or a note.

use headwater_engine::taxonomy::Severity;

/// What a rule has to read in order to decide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Document,
    Edge,
    Neighbourhood,
    Corpus,
    Taxonomy,
}

macro_rules! rules {
    (
        check { $($check:ident = $check_id:literal, $severity:ident, $scope:ident;)* }
        guards { $($guard:ident = $guard_id:literal;)* }
    ) => {
        rules! {
            $($check = $check_id, $severity, $scope;)*
            $($guard = $guard_id, Error, Corpus;)*
        }

        impl Rule {
            /// The rules of `check`.
            pub const ALL: &[Rule] = &[$(Rule::$check,)*];
            /// The rules of `guard`, which no setting or directive switches off.
            pub const GUARDS: &[Rule] = &[$(Rule::$guard,)*];
        }
    };
    ($($name:ident = $id:literal, $severity:ident, $scope:ident;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[derive(rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
        #[non_exhaustive]
        pub enum Rule { $($name,)* }

        impl Rule {
            pub fn id(self) -> &'static str {
                match self { $(Rule::$name => $id,)* }
            }

            /// The usual severity of its findings.
            pub fn severity(self) -> Severity {
                match self { $(Rule::$name => Severity::$severity,)* }
            }

            pub fn scope(self) -> Scope {
                match self { $(Rule::$name => Scope::$scope,)* }
            }

            /// Its page in `check/docs/`, as Markdown: a summary, the reason, and a bad and a good example.
            pub fn documentation(self) -> &'static str {
                match self { $(Rule::$name => include_str!(concat!("check/docs/", $id, ".md")),)* }
            }
        }
    };
}

rules! {
    check {
        FractionFalling = "capture.fraction.falling", Info, Corpus;
        CitationSuperseded = "citation.target.superseded", Warn, Corpus;
        CitationUnresolved = "citation.target.unresolved", Warn, Corpus;
        TaskExpired = "adoption.task.expired", Error, Corpus;
        TaskExpiring = "adoption.task.expiring", Warn, Corpus;
        RootMissing = "corpus.root.missing", Warn, Corpus;
        DocumentUnchecked = "coverage.document_unchecked", Warn, Corpus;
        DocumentConflicted = "document.conflicted", Error, Document;
        DocumentUnreadable = "document.unreadable", Error, Document;
        DocumentUntyped = "document.untyped", Warn, Document;
        DateInvalid = "facet.date.invalid", Warn, Document;
        FreshnessStale = "facet.freshness.stale", Info, Document;
        KeyMisspelled = "facet.key.misspelled", Warn, Document;
        FacetMissing = "facet.required.missing", Error, Document;
        ValueBlank = "facet.value.blank", Error, Document;
        ValueMalformed = "facet.value.malformed", Warn, Document;
        ValueNotPermitted = "facet.value.not_permitted", Error, Document;
        ClaimMissing = "identifier.claim.missing", Error, Corpus;
        ClaimStale = "identifier.claim.stale", Warn, Corpus;
        ClaimedTwice = "identifier.claimed_twice", Error, Corpus;
        PatternNotMet = "identifier.pattern.not_met", Error, Document;
        IdentifierUnusable = "identifier.unusable", Error, Document;
        DeletionNotPermitted = "lifecycle.deletion.not_permitted", Error, Corpus;
        ControlledNotMet = "language.controlled.not_met", Error, Document;
        OutsideRootRefused = "language.outside_root.refused", Error, Corpus;
        RetiredTermUsed = "language.retired_term.used", Error, Document;
        SourceFormNotMet = "language.source_form.not_met", Error, Document;
        DependsOnInitial = "lifecycle.dependency.on_initial", Warn, Edge;
        DependsOnTerminal = "lifecycle.dependency.on_terminal", Warn, Edge;
        StateNotAdmitted = "lifecycle.state.not_admitted", Error, Document;
        StateNotSet = "lifecycle.state.not_set_by_edge", Error, Edge;
        StateSetTwice = "lifecycle.state.set_twice", Warn, Corpus;
        TransitionNotPermitted = "lifecycle.transition.not_permitted", Error, Document;
        FragmentUnresolved = "link.fragment.unresolved", Error, Corpus;
        LinkMismatch = "link.identifier.mismatch", Error, Corpus;
        IncludeUnresolved = "link.include.unresolved", Warn, Corpus;
        NavigationUnresolved = "link.navigation.unresolved", Warn, Corpus;
        PageUnreachable = "link.page.unreachable", Info, Corpus;
        LinkUnresolved = "link.path.unresolved", Error, Corpus;
        LinkDead = "link.target.dead", Warn, Corpus;
        ReadingUnreadable = "reading.unreadable", Warn, Corpus;
        CardinalityExceeded = "relation.cardinality.exceeded", Warn, Document;
        DeclarationUnusable = "relation.declaration.unusable", Error, Document;
        EndpointNotPermitted = "relation.endpoint.not_permitted", Error, Edge;
        PairInvalid = "relation.pair.invalid", Warn, Edge;
        ParticipationOverdue = "relation.participation.overdue", Warn, Neighbourhood;
        ReciprocityMissing = "relation.reciprocity.missing", Error, Edge;
        SuccessionCycle = "relation.succession.cycle", Warn, Corpus;
        TargetIsSource = "relation.target.is_source", Error, Edge;
        TargetSuspect = "relation.target.suspect", Warn, Edge;
        TargetUnresolved = "relation.target.unresolved", Error, Edge;
        BudgetExceeded = "rule_file.budget.exceeded", Warn, Corpus;
        CueIndistinct = "scent.cue.indistinct", Info, Document;
        CueRestates = "scent.cue.restates", Info, Edge;
        SummaryIndistinct = "scent.summary.indistinct", Info, Corpus;
        SummaryLength = "scent.summary.length", Info, Document;
        SummaryRestates = "scent.summary.restates", Info, Document;
        SectionMissing = "section.required.missing", Error, Document;
        SettingsInvalid = "settings.invalid", Error, Taxonomy;
        DiscriminatorUnresolved = "shelf.discriminator.unresolved", Error, Corpus;
        PlacementIsPrimary = "shelf.placement_is_primary", Error, Document;
        CommandUndeclared = "surface.command.undeclared", Error, Document;
        LocalPathInstructed = "surface.local_path.instructed", Error, Document;
        LockStale = "taxonomy.lock.stale", Error, Taxonomy;
        ForbiddenConstruction = "voice.forbidden_construction", Warn, Document;
        AcceptanceUnpaired = "warrant.acceptance.unpaired", Error, Document;
        EvidenceUnsupported = "warrant.evidence.unsupported", Warn, Edge;
        WarrantPromoted = "warrant.promoted", Info, Document;
        WarrantNotPermitted = "warrant.value.not_permitted", Error, Document;
    }
    guards {
        GuardMap = "guard.map";
        GuardLedger = "guard.ledger";
        GuardPlan = "guard.plan";
        GuardReach = "guard.reach";
        GuardHazards = "guard.hazards";
        GuardLocal = "guard.local";
    }
}

impl Rule {
    /// One sentence that says when it fires.
    pub fn summary(self) -> &'static str {
        self.documentation().lines().next().unwrap_or_default()
    }

    /// The rule of `check` with this id.
    pub fn from_id(id: &str) -> Option<Rule> {
        Rule::ALL.iter().copied().find(|rule| rule.id() == id)
    }
}
