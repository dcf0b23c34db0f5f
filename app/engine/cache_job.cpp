#include "engine/cache_job.h"

#include "conversation/transcript.h"

#include <algorithm>

namespace lamella {

CacheJob::Result CacheJob::runOn(Session& session, Sequence& sequence, const Progress& progress) const {
    const std::uint32_t wanted = std::min(length, session.context());
    if (sharedLength(sequence.tokens(), inspection->tokens) < wanted) {
        session.prefill(sequence, std::span(inspection->tokens).first(wanted), progress);
    }
    return work(session, sequence, progress);
}

} // namespace lamella
