//! The threads that run queries: one for each request and each check.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread;

use crossbeam_channel::{Receiver, Sender, unbounded};
use lsp_server::{Request, RequestId};
use salsa::{CancellationToken, Cancelled, Database as _};

use crate::client::Lenses;
use crate::diagnostics::{self, Diagnostics};
use crate::requests::{self, Reply};
use crate::view::View;

/// As much as the main thread of any other verb has, since an overflow cannot be caught.
const STACK_BYTES: usize = 8 << 20;

pub(crate) struct Workers {
    /// Counts the changes to the database. What was computed in an earlier round is void.
    round: u64,
    pending: HashMap<RequestId, (Request, CancellationToken)>,
    sender: Sender<Finished>,
    pub(crate) results: Receiver<Finished>,
}

pub(crate) struct Finished {
    /// The round in which the worker started.
    round: u64,
    pub(crate) done: Done,
}

pub(crate) enum Done {
    Check(Diagnostics, Lenses),
    Request(RequestId, Reply),
    /// A panic, under this request or else under a check.
    Bug(Option<RequestId>),
}

impl Workers {
    pub(crate) fn new() -> Workers {
        let (sender, results) = unbounded();
        Workers { round: 0, pending: HashMap::new(), sender, results }
    }

    pub(crate) fn check(&self, view: View) {
        self.spawn(
            view,
            |view| Done::Check(diagnostics::all(view), requests::open_lenses(view)),
            None,
        );
    }

    pub(crate) fn answer(&mut self, view: View, request: Request) {
        let Request { id, method, params } = request.clone();
        self.pending.insert(id.clone(), (request, view.database.cancellation_token()));
        let request = Some(id.clone());
        let work = move |view: &View| Done::Request(id, requests::answer(view, &method, params));
        self.spawn(view, work, request);
    }

    /// Voids all work so far, and gives back the requests that still need an answer.
    pub(crate) fn next_round(&mut self) -> Vec<Request> {
        self.round += 1;
        self.pending.drain().map(|(_, (request, _))| request).collect()
    }

    pub(crate) fn is_current(&self, finished: &Finished) -> bool {
        finished.round == self.round
    }

    /// Ends the work on a request. Says whether it was pending, so that the caller has to reply.
    pub(crate) fn close(&mut self, id: &RequestId) -> bool {
        self.pending.remove(id).inspect(|(_, token)| token.cancel()).is_some()
    }

    /// Ends the work on some requests. The caller has to reply to each.
    pub(crate) fn close_where(&mut self, is_void: impl Fn(&Request) -> bool) -> Vec<RequestId> {
        let closed = self.pending.extract_if(|_, (request, _)| is_void(request));
        closed.inspect(|(_, (_, token))| token.cancel()).map(|(id, _)| id).collect()
    }

    fn spawn(
        &self,
        view: View,
        work: impl FnOnce(&View) -> Done + Send + 'static,
        request: Option<RequestId>,
    ) {
        let (round, sender, bug) = (self.round, self.sender.clone(), Done::Bug(request.clone()));
        let spawned = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            let work = AssertUnwindSafe(move || work(&view));
            let done = match catch_unwind(|| Cancelled::catch(work)) {
                Ok(Ok(done)) => done,
                // Whoever cancelled has answered the request, or started it again.
                Ok(Err(Cancelled::Local | Cancelled::PendingWrite)) => return,
                Ok(Err(_)) | Err(_) => bug,
            };
            let _ = sender.send(Finished { round, done });
        });
        if spawned.is_err() {
            let _ = self.sender.send(Finished { round, done: Done::Bug(request) });
        }
    }
}
