//! Generated repositories, the same on every run.

pub mod process;

use std::fmt::Write;
use std::fs;
use std::path::Path;

use camino::Utf8Path;
use fastrand::Rng;
use headwater_engine::{Change, Database, Options, taxonomy};
use rayon::prelude::*;
use tempfile::TempDir;

const PACKAGE: [(&str, &str); 2] = [
    ("package.yml", include_str!("../../install/kit/starter/package.yml")),
    ("taxonomy.yml", include_str!("../../install/kit/starter/taxonomy.yml")),
];
const DECLARATION: &str = "taxonomy: {package: starter, version: 1.0.0}\ncorpus: {root: docs}\n";
const TODAY: jiff::civil::Date = jiff::civil::date(2026, 1, 1);
const SECTIONS: usize = 9;

pub struct Corpus {
    folder: TempDir,
}

impl Corpus {
    /// Documents of about 7 KB, each with nine sections, four links and a relation.
    pub fn of_documents(documents: usize) -> Corpus {
        let (corpus, mut rng) = (Corpus::empty(), Rng::with_seed(1));
        for number in 0..documents {
            let relations = format!("  see_also: SPEC-{}\n", rng.usize(..documents));
            let mut text = front_matter(&mut rng, number, &relations);
            for section in 0..SECTIONS {
                let (heading, prose, code) =
                    (words(&mut rng, 2), words(&mut rng, 100), words(&mut rng, 1));
                let _ = write!(
                    text,
                    "\n## Part {section}\n\n### {heading}\n\n{prose} `{code}_limit`.\n"
                );
                if section % 2 == 1 {
                    let _ = writeln!(
                        text,
                        "\nSee [this]({}.md#part-{section}).",
                        rng.usize(..documents)
                    );
                }
            }
            corpus.write(&document(number), &text);
        }
        corpus
    }

    /// Source files in equal shares, each share under the stamped glob of one document.
    pub fn of_code(files: usize, documents: usize) -> Corpus {
        let (corpus, mut rng) = (Corpus::empty(), Rng::with_seed(2));
        for number in 0..documents {
            let relations =
                format!("  governs:\n    - to: src/{number}/**\n      verified_revision: none\n");
            corpus.write(&document(number), &front_matter(&mut rng, number, &relations));
        }
        for number in 0..files {
            let (share, place) = (number % documents, number / documents);
            let code = format!("pub fn f{number}() -> usize {{ {number} }}\n").repeat(50);
            corpus.write(&format!("src/{share}/{}/{place}.rs", place / 100), &code);
        }
        corpus
    }

    fn empty() -> Corpus {
        let corpus = Corpus { folder: TempDir::new().unwrap() };
        corpus.write(taxonomy::CONSUMER_PATH, DECLARATION);
        for (name, text) in PACKAGE {
            corpus.write(&format!(".headwater/packages/starter/{name}"), text);
        }
        let files = Database::of_folder(corpus.root()).unwrap();
        taxonomy::resolve(&files).unwrap().write_lock(&files).unwrap();
        corpus
    }

    pub fn root(&self) -> &Utf8Path {
        Utf8Path::from_path(self.folder.path()).unwrap()
    }

    pub fn open(&self, cache: bool) -> Database {
        Database::open(self.root(), Options::new(TODAY, cache)).unwrap()
    }

    /// As `check --watch` opens it, with something that sees each of salsa's events.
    pub fn open_resident(
        &self,
        observer: impl Fn(&salsa::EventKind) + Send + Sync + 'static,
    ) -> Database {
        let mut options = Options::new(TODAY, false);
        options.is_resident = true;
        options.observer = Some(Box::new(move |event| observer(&event.kind)));
        Database::open(self.root(), options).unwrap()
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root().join(path)).unwrap()
    }

    pub fn write(&self, path: &str, text: &str) -> Change {
        let full = self.root().join(path);
        fs::create_dir_all(full.parent().unwrap()).and_then(|()| fs::write(full, text)).unwrap();
        Change::Path(path.to_owned())
    }
}

/// Lists each folder and reads the metadata of each file, on all cores, as any answer has to.
pub fn walk(folder: &Path) {
    let mut entries = Vec::from_iter(fs::read_dir(folder).unwrap().map(Result::unwrap));
    entries.retain(|it| it.file_name() != ".git" && it.file_name() != "cache");
    entries.par_iter().filter(|it| it.metadata().unwrap().is_dir()).for_each(|it| walk(&it.path()));
}

pub fn document(number: usize) -> String {
    format!("docs/specifications/{number}.md")
}

fn front_matter(rng: &mut Rng, number: usize, relations: &str) -> String {
    let (title, summary) = (words(rng, 4), words(rng, 12));
    format!(
        "---\nid: SPEC-{number}\ntitle: {title}\nsummary: {summary}\nstatus: accepted\nrelations:\n{relations}---\n"
    )
}

/// Made-up words, a few of them common and most of them rare, as in real text.
pub fn words(rng: &mut Rng, count: usize) -> String {
    const SYLLABLES: [&str; 16] = [
        "ba", "ce", "di", "fo", "gu", "ha", "ki", "lo", "mu", "na", "pe", "ri", "so", "tu", "va",
        "zi",
    ];
    let mut word = || {
        let rank = 4096f64.powf(rng.f64()) as usize;
        [0, 4, 8].map(|shift| SYLLABLES[(rank >> shift) % 16]).concat()
    };
    (0..count).map(|_| word()).collect::<Vec<_>>().join(" ")
}
