use crate::{Facts, Kind, Language};

fn facts(path: &str, text: &str) -> Facts {
    crate::read(Language::of(path).unwrap(), text).unwrap()
}

/// One line for each definition. `-` marks a private one, and `!` a deprecated one.
#[track_caller]
fn check(path: &str, text: &str, expected: &str) {
    let facts = facts(path, text);
    assert!(!facts.has_errors);
    let lines = facts.definitions.iter().filter(|it| it.kind != Kind::Literal).map(|it| {
        let value = it.value.as_ref().map(|it| format!(" = {it}")).unwrap_or_default();
        let marks = [(it.is_private, " -"), (it.is_deprecated, " !")];
        let marks: String = marks.iter().filter(|it| it.0).map(|it| it.1).collect();
        format!("{:?} {}{value}{marks}", it.kind, it.full_name())
    });
    let actual = Vec::from_iter(lines).join("\n");
    let expected = Vec::from_iter(expected.trim().lines().map(str::trim)).join("\n");
    assert!(actual == expected, "{actual}");
}

#[test]
fn rust() {
    let text = r#"
        pub const WAIT: Duration = Duration::from_secs(1_000u64);
        pub struct Args {
            #[arg(long, default_value = "8")]
            pub max_jobs: u32,
        }
        impl<T> Client<T> {
            #[deprecated]
            pub fn send(&self, body: &str) -> bool { let local = env::var("PROXY"); true }
            #[allow(deprecated)]
            fn retry(mut count: u8) {}
        }
        #[cfg(test)]
        mod tests { fn helper() {} }
    "#;
    let expected = "
        Value WAIT = 1000
        Type Args
        Value Args.max_jobs
        Flag --max-jobs = 8
        Function Client.send = bool !
        Parameter Client.send.body
        Function Client.retry -
        Parameter Client.retry.count
        Variable PROXY";
    check("a.rs", text, expected);
}

#[test]
fn python() {
    let text = r#"
__version__ = "1.2.0"
MODES = ["fast", "safe", "slow"]
class Client(Base):
    retries: int = Field(default=3, ge=0)
    def __init__(self, url, *, timeout: float = 5.0, proxies=None, **rest):
        self.url = url
        local = os.environ["APP_HOME"]
        warn("The 'proxies' argument is deprecated.")
    def _close(self) -> None:
        """Deprecated: leave it open."""
parser.add_argument("-p", "--port", default=80)
parser.add_argument("file")
"#;
    let expected = "
        Release __version__ = 1.2.0 -
        Value MODES = fast, safe, slow
        Type Client
        Value Client.retries = 3
        Function Client.__init__ -
        Parameter Client.__init__.url
        Parameter Client.__init__.timeout = 5.0
        Parameter Client.__init__.proxies = None !
        Value Client.url
        Function Client._close = None - !
        Flag --port = 80
        Item MODES.fast
        Item MODES.safe
        Item MODES.slow
        Variable APP_HOME";
    check("a.py", text, expected);
}

#[test]
fn typescript() {
    let text = "
        export interface Options {
          /** @deprecated */
          ignore?: string[]
          mode: 'a1' | 'b1' | 'c1'
        }
        export const open = (path: string, { retries = 2, mode }: Options) => { const local = 1 }
        enum Level { Low, High = 2 }
    ";
    let expected = "
        Type Options
        Value Options.ignore !
        Value Options.mode
        Function open
        Parameter open.path
        Parameter open.retries = 2
        Parameter open.mode
        Type Level
        Value Level.Low
        Value Level.High = 2
        Item Options.mode.a1
        Item Options.mode.b1
        Item Options.mode.c1";
    check("a.ts", text, expected);
}

#[test]
fn javascript() {
    let text = "
        class Pool { #idle = 0; constructor(size = 4) { this.size = process.env.POOL } }
        exports.drain = function (pool) { return <b/> }
        program.option('-p, --port <n>', 'where')
    ";
    let expected = "
        Type Pool
        Value Pool.#idle = 0 -
        Function Pool.constructor
        Parameter Pool.constructor.size = 4
        Value Pool.size
        Variable POOL
        Function drain
        Parameter drain.pool
        Flag --port";
    check("a.js", text, expected);
}

#[test]
fn go() {
    let text = r#"
package a
const Wait = 30 * time.Second
type Client struct { Host, port string }
// Deprecated: use Do.
func (c *Client) Send(a, b int) error {
    cmd.Flags().StringVarP(&o.In, "in", "i", "-", "the input")
    flag.Int("jobs", 4, "how many")
}
"#;
    let expected = "
        Value Wait = 30
        Type Client
        Value Client.Host
        Value Client.port -
        Function Client.Send = error !
        Parameter Client.Send.a
        Parameter Client.Send.b
        Flag --in = -
        Flag --jobs = 4";
    check("a.go", text, expected);
}

#[test]
fn java() {
    let text = r#"
        public class Client {
            public static final long WAIT = 30L;
            @Option(names = {"-v", "--verbose"}) boolean verbose;
            @Deprecated
            public void send(String body) { int local = 1; }
        }
    "#;
    let expected = "
        Type Client
        Value Client.WAIT = 30
        Value Client.verbose -
        Flag --verbose
        Function Client.send = void !
        Parameter Client.send.body";
    check("A.java", text, expected);
}

#[test]
fn c_sharp() {
    let text = r#"
        namespace App;
        public class Client {
            public const int Wait = 30;
            public int Retries { get; set; } = 3;
            [Obsolete("no")]
            public bool Send(string body, int tries = 2) { return true; }
        }
    "#;
    let expected = "
        Type Client
        Value Client.Wait = 30
        Value Client.Retries = 3
        Function Client.Send = bool !
        Parameter Client.Send.body
        Parameter Client.Send.tries = 2";
    check("A.cs", text, expected);
}

#[test]
fn c() {
    let text = r#"
#define MAX_LINE 80
typedef struct { char *name; } job_t;
int run(void);
static char *open_job(const char *path, int flags) { int local = 1; }
static struct option longs[] = {{"quiet", no_argument, 0, 'q'}};
"#;
    let expected = "
        Value MAX_LINE = 80
        Type job_t
        Value job_t.name
        Function run
        Function open_job
        Parameter open_job.path
        Parameter open_job.flags
        Value longs
        Flag --quiet";
    check("a.c", text, expected);
}

#[test]
fn cpp() {
    let text = "
        namespace app {
        class Client { int wait = 30; [[deprecated]] void send(const Body &body, int tries = 2); };
        void Client::close() {}
        }
    ";
    let expected = "
        Type Client
        Value Client.wait = 30
        Function Client.send !
        Parameter Client.send.body
        Parameter Client.send.tries = 2
        Function Client.close";
    check("a.cpp", text, expected);
}

#[test]
fn a_fingerprint_ignores_layout_comments_and_its_own_name() {
    let of = |path, text| facts(path, text).definitions[0].fingerprint;
    let plain = of("a.py", "def f(a, b):\n    if a:\n        g('x')\n    h()\n");
    let tidy =
        "def k(\r\n  a,\r\n  b,\r\n):\r\n  '''Doc.'''\r\n  if a: g(\"x\")  # Why.\r\n  h()\r\n";
    assert_eq!(plain, of("a.py", tidy));
    assert_ne!(plain, of("a.py", "def f(a, b):\n    if a:\n        g('x')\n        h()\n"));
    assert_eq!(of("a.ts", "function f() { g(); }"), of("a.ts", "function f() {\n g()\n}"));
    assert_ne!(of("a.rs", "fn f() { g(1) }"), of("a.rs", "fn f() { g(2) }"));
}

#[test]
fn a_comment_or_a_test_keeps_no_name_in_use() {
    let facts = facts("a.rs", "// old\nuse lib::kept;\n#[test]\nfn t() { gone(); }\n");
    assert_eq!(["old", "kept", "gone"].map(|it| facts.uses(it)), [false, true, false]);
}

#[test]
fn deep_nesting_overflows_no_stack() {
    let text = format!("x = {}1{}", "[".repeat(50_000), "]".repeat(50_000));
    assert!(crate::read(Language::of("a.py").unwrap(), &text).is_none_or(|it| it.uses("x")));
}
