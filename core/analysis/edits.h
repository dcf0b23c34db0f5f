#pragma once

#include "session/model_edit.h"
#include "session/session.h"

namespace lamella {

/// Checks the edits, and runs the model on the texts of those that steer.
std::vector<Probe> probesOf(Session& session, const ModelEdits& edits, const Progress& progress = {});

/// An empty sequence that runs with `edits`.
Sequence editedSequence(Session& session, const ModelEdits& edits, const Progress& progress = {});

/// What an engine that evicts would no longer have to keep. Lamella masks the rows, so that the edit can be
/// undone.
struct HidingSaving {
    /// The runs of positions that no later token sees, in order.
    std::vector<Range> unseen;
    std::uint32_t positions = 0;
    std::uint64_t bytes = 0;
    /// Of the cache with nothing hidden.
    std::uint64_t wholeBytes = 0;
};

/// For a cache of `length` tokens.
HidingSaving savingOf(const ModelEdits& edits, const CacheShape& cache, std::uint32_t length);

} // namespace lamella
