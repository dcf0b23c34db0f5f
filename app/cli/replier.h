#pragma once

#include "analysis/edits.h"
#include "session/generation.h"
#include "session/recovering_session.h"

namespace lamella::cli {

enum class Echo : bool { Off, On };

/// A model and one cache that write replies, and go on after a failure of the device.
class Replier {
public:
    Replier(const std::shared_ptr<const Model>& model, const SessionOptions& options,
            std::size_t inputTokens = 0);

    /// Null after a failure that it could not recover from.
    const Session* session() const { return session_.loaded(); }
    const Model& model() const { return session_.model(); }
    std::uint32_t context() const { return session_.context(); }

    void edit(const ModelEdits& edits);
    Generation begin(const Tokens& prompt, const GenerationOptions& options);
    /// Runs to a stop reason, or throws Cancelled after Ctrl+C. With echo, prints the text as it is written,
    /// and ends its line.
    void write(Generation& generation, Echo echo);
    /// Tells of any recovery since the last call.
    void noteRecovery();

private:
    RecoveringSession session_;
    Sequence sequence_;
    std::uint32_t notedFailures_ = 0;
};

} // namespace lamella::cli
