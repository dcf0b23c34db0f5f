#pragma once

#include "engine/job_queue.h"
#include "engine/replies.h"

#include <QString>

#include <functional>
#include <memory>
#include <string>

namespace lamella {

/// Work on the cache behind an Inspection. A later job of its topic cancels it.
struct CacheJob {
    using Result = std::shared_ptr<const void>;
    /// With neither a result nor an error, the job was cancelled.
    using Done = std::function<void(const Result& result, const QString& error)>;

    std::string topic;
    JobPace pace = JobPace::Urgent;
    std::shared_ptr<const Inspection> inspection;
    /// How many of the inspection's tokens the cache must hold, if the context has room for them.
    std::uint32_t length = 0;
    /// Empty to cancel.
    std::function<Result(Session&, const Sequence&, const Progress&)> work;
    Done done;

    /// Reads the tokens that `sequence` lacks, and then does the work.
    Result runOn(Session& session, Sequence& sequence, const Progress& progress) const;
};

using CacheRunner = std::function<void(const CacheJob&)>;

} // namespace lamella
