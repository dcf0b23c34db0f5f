#pragma once

#include "conversation/transcript.h"
#include "session/session.h"

#include <functional>

namespace lamella {

/// What a job that Engine::compute runs may use. It is valid only on the engine thread, until the job
/// returns.
struct JobContext {
    Session& session;
    /// The chat's cache, with the transcript's edits. It may hold fewer tokens than the transcript, or
    /// others. Session's calls bring it up to date. A copy is a cheap fork; one must not outlive the job.
    Sequence& sequence;
    /// The same with no edits; `sequence` itself while there are none.
    Sequence& unedited;
    const Transcript& transcript;
    /// Pass it to Session's calls. It reports as Engine::progressed, and carries the job's stop token.
    const Progress& progress;
    /// For a long job to call between two of Session's calls. It runs the inspections and replies that wait,
    /// which may change `sequence`, and throws Cancelled when the job is no longer wanted.
    std::function<void()> yield;
};

} // namespace lamella
