//! Outlining the files that the index lacks: at once for a call that needs them, and otherwise in the background.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use super::backends::{Need, unavailable};
use super::parallel::in_parallel;
use super::{Backend, Backends, Broker, Caller, Repo, Scope, count};
use crate::index::{FileFilter, Hit, Job, Moment, NameQuery, Needle, Reading};
use crate::model::{Result, guarded};
use crate::servers::{Failure, FailureKind, translate};
use crate::syntax;

/// So few files are parsed whether or not they hold the name.
pub(super) const FEW_FILES: usize = 32;
/// Background work gives way to calls for this long; any longer, and a stream of searches would starve it.
const COURTESY: Duration = Duration::from_secs(2);
/// While the broker runs, fewer new outlines than this are not worth writing the cache for.
const WORTH_SAVING: usize = 200;
const FILES_PER_SESSION: usize = 4;

fn parse(repo: &Repo, job: &Job, reading: &Reading) {
    let Some(grammar) = job.language.grammar_for(&job.path, &reading.text) else { return };
    match guarded(&job.path, || syntax::skimmed_outline(&reading.text, grammar)) {
        Ok(outline) => repo.index.submit(job, reading, outline),
        Err(error) => repo.index.reject(job, error),
    }
}

/// For a file with a grammar.
pub(super) fn index_if_pending(repo: &Repo, path: &str) {
    let job = repo.index.table().job(path);
    if let Some((reading, job)) = job.and_then(|job| Some((repo.index.read_unless_known(&job)?, job))) {
        parse(repo, &job, &reading);
    }
}

/// The index's matches. Where the cache turns out to be damaged, the files that it has lost are outlined again first.
pub(super) fn indexed_matches(
    backends: &Backends<'_>,
    Scope { repo, filter }: &Scope,
    query: &NameQuery,
    at: Moment,
) -> Vec<Hit> {
    let mut repaired = 0;
    loop {
        let table = repo.index.table();
        let hits = query.matches(&table, filter, at);
        if table.is_intact(at, repaired) {
            return hits;
        }
        drop(table);
        repaired = repo.index.shed_damage();
        let (needle, deadline) = (query.needle(), backends.caller.deadline());
        parse_pending(backends, repo, filter, needle.as_ref(), deadline);
        if let Err(error) = ask_for_pending(backends, repo, filter, needle.as_ref(), deadline) {
            backends.ledger.gap_because("Files that the cache has lost went unread", &error.message);
        }
    }
}

struct Urgent<'a>(&'a AtomicUsize);

impl Drop for Urgent<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::Relaxed);
    }
}

impl Broker {
    /// Runs `work` on a thread of its own, unless `is_running` says that one is at it.
    fn spawn_once(
        self: &Arc<Self>,
        repo: &Arc<Repo>,
        is_running: fn(&Repo) -> &AtomicBool,
        work: fn(&Arc<Self>, &Arc<Repo>),
    ) {
        if !self.shared.is_resident || is_running(repo).swap(true, Ordering::SeqCst) {
            return;
        }
        let (broker, owned) = (self.clone(), repo.clone());
        let spawned = std::thread::Builder::new().name("indexer".to_owned()).spawn(move || {
            work(&broker, &owned);
            is_running(&owned).store(false, Ordering::SeqCst);
            owned.index.save(WORTH_SAVING);
        });
        if let Err(error) = spawned {
            tracing::warn!("calls will index what they need themselves: {error}");
            is_running(repo).store(false, Ordering::SeqCst);
        }
    }

    pub(super) fn index_in_background(self: &Arc<Self>, repo: &Arc<Repo>) {
        self.spawn_once(
            repo,
            |repo| &repo.is_parsing,
            |broker, repo| {
                repo.refresh(&broker.pool);
                let jobs = repo.index.table().jobs(|_, language| language.has_grammar);
                let polite_until = Instant::now() + COURTESY;
                in_parallel(&jobs, |job| {
                    while broker.shared.urgent_work.load(Ordering::Relaxed) > 0 && Instant::now() < polite_until {
                        std::thread::sleep(Duration::from_millis(2));
                    }
                    if !repo.index.is_closed() {
                        index_if_pending(repo, &job.path);
                    }
                });
            },
        );
    }

    fn ask_servers_in_background(self: &Arc<Self>, repo: &Arc<Repo>) {
        self.spawn_once(
            repo,
            |repo| &repo.is_asking_servers,
            |broker, repo| {
                let jobs = repo.index.table().jobs(|_, language| !language.has_grammar);
                // A language that no call has needed is not worth starting a server for.
                let is_wanted = |job: &Job| broker.pool.is_ready(repo.project(&job.language, &job.path));
                let (caller, jobs) = (Caller::default(), jobs.into_iter().filter(is_wanted).collect());
                let missed =
                    outline_by_servers(&Backends::new(broker, Some(Backend::Auto), &caller), repo, jobs, Need::Answer);
                missed.values().for_each(|(_, failure)| tracing::info!("some files are not indexed: {failure}"));
            },
        );
    }
}

/// Indexes the pending files with a grammar that could declare a name: those that hold `needle`.
pub(super) fn parse_pending(
    backends: &Backends<'_>,
    repo: &Arc<Repo>,
    filter: &FileFilter,
    needle: Option<&Needle>,
    deadline: Instant,
) {
    let jobs = repo.index.table().jobs(|path, language| language.has_grammar && filter.admits(path, language));
    let needle = needle.filter(|_| jobs.len() > FEW_FILES);
    backends.broker.shared.urgent_work.fetch_add(1, Ordering::Relaxed);
    let urgent = Urgent(&backends.broker.shared.urgent_work);
    let (done, missed) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let work = |job: &Job| {
        if backends.caller.is_cancelled() || Instant::now() > deadline {
            missed.fetch_add(1, Ordering::Relaxed);
        } else if let Some(reading) = repo.index.read_unless_known(job)
            && needle.is_none_or(|needle| needle.may_be_in(&reading.text))
        {
            backends.ledger.count(|effort| &effort.files_parsed);
            parse(repo, job, &reading);
        }
        if jobs.len() > FEW_FILES {
            backends.caller.report("indexing", Some((done.fetch_add(1, Ordering::Relaxed) + 1, jobs.len())));
        }
    };
    in_parallel(&jobs, work);
    drop(urgent);
    if let missed @ 1.. = missed.into_inner() {
        backends
            .ledger
            .gap(format!("Time ran out with {} not indexed yet. Call again, or narrow `path`.", count(missed, "file")));
    }
    if repo.index.table().has_pending(|language| language.has_grammar) {
        backends.broker.index_in_background(repo);
    }
}

/// The same for the files that only a server can read.
pub(super) fn ask_for_pending(
    backends: &Backends<'_>,
    repo: &Arc<Repo>,
    filter: &FileFilter,
    needle: Option<&Needle>,
    deadline: Instant,
) -> Result<()> {
    let jobs = repo.index.table().jobs(|path, language| !language.has_grammar && filter.admits(path, language));
    let may_declare = |job: &Job| {
        Instant::now() > deadline
            || repo
                .index
                .read_unless_known(job)
                .is_some_and(|read| needle.is_none_or(|needle| needle.may_be_in(&read.text)))
    };
    let wanted: Vec<Job> = in_parallel(jobs, |job| may_declare(&job).then_some(job)).into_iter().flatten().collect();
    if wanted.is_empty() {
        return Ok(());
    }
    let total = wanted.len();
    let missed = outline_by_servers(backends, repo, wanted, Need::AnswerBy(deadline));
    let has_none = missed.values().map(|(files, _)| files).sum::<usize>() == total;
    for (language, (files, failure)) in missed {
        if backends.choice == Backend::Lsp && has_none && failure.kind != FailureKind::NotYet {
            return Err(unavailable(&failure));
        }
        let effect = format!("{} that may declare it went unread", count(files, &format!("{language} file")));
        backends.ledger.gap_because(&effect, &failure.message);
    }
    if backends.choice != Backend::Syntax {
        backends.broker.ask_servers_in_background(repo);
    }
    Ok(())
}

/// Returns for each language how many of its files got no outline, and one cause.
fn outline_by_servers(
    backends: &Backends<'_>,
    repo: &Repo,
    jobs: Vec<Job>,
    need: Need,
) -> BTreeMap<String, (usize, Failure)> {
    let (total, mut projects) = (jobs.len(), BTreeMap::<_, Vec<Job>>::new());
    for job in jobs {
        let folder = job.language.servers.first().map(|spec| repo.project(&job.language, &job.path).folder_for(spec));
        projects.entry((job.language.name.clone(), folder)).or_default().push(job);
    }
    let (mut done, mut missed) = (0, BTreeMap::new());
    for ((language, _), jobs) in &projects {
        let (due, mut cause) = (done + jobs.len(), None);
        let mut batches: Vec<&[Job]> = jobs.chunks(FILES_PER_SESSION).rev().collect();
        while let Some(batch) = batches.pop().filter(|_| !repo.index.is_closed()) {
            backends.caller.report(format!("indexing {language} files"), Some((done, total)));
            match outline_batch(backends, repo, batch, need) {
                Ok(Ok(())) => done += batch.len(),
                // One bad file must not cost its neighbours their outlines.
                Ok(Err(_)) if batch.len() > 1 => batches.extend(batch.chunks(1)),
                Ok(Err(failure)) => cause = Some(failure),
                Err(failure) => {
                    cause = Some(failure);
                    break;
                }
            }
        }
        if let Some(failure) = cause {
            missed.entry(language.clone()).or_insert((0, failure)).0 += due - done;
        }
    }
    missed
}

/// The outer failure is the server's, and the inner one these files'.
fn outline_batch(
    backends: &Backends<'_>,
    repo: &Repo,
    jobs: &[Job],
    need: Need,
) -> Result<Result<(), Failure>, Failure> {
    let language = &jobs[0].language;
    let (jobs, readings): (Vec<&Job>, Vec<_>) =
        jobs.iter().filter_map(|job| Some((job, repo.index.read_unless_known(job)?))).unzip();
    let texts: Vec<_> = readings.iter().map(|reading| reading.text.clone()).collect();
    let Some(first) = jobs.first() else { return Ok(Ok(())) };
    let contexts: Vec<u64> =
        jobs.iter().zip(&texts).map(|(job, text)| repo.index.macro_context(&job.path, language, text)).collect();
    backends.ask(repo.project(language, &first.path), need, |session| {
        let show =
            |(job, text): (&&Job, _)| session.show(&repo.root.absolute(&job.path), language.id_for(&job.path), text);
        let shown: Vec<_> = jobs.iter().zip(&texts).map(show).collect();
        let replies = match session.symbols(&shown) {
            Err(failure) if failure.kind == FailureKind::Failed => return Ok(Err(failure)),
            replies => replies?,
        };
        for (index, (job, symbols)) in jobs.iter().zip(replies).enumerate() {
            let mut outline =
                match translate::outline(&symbols, &texts[index], &language.definition, session.server_name()) {
                    Ok(outline) => outline,
                    Err(failure) => return Ok(Err(failure)),
                };
            outline.macro_context = contexts[index];
            repo.index.submit(job, &readings[index], outline);
        }
        Ok(Ok(()))
    })
}
