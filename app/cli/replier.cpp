#include "cli/replier.h"

#include "base/units.h"
#include "cli/model_options.h"
#include "cli/task.h"
#include "cli/terminal.h"

#include <utility>

namespace lamella::cli {

Replier::Replier(const std::shared_ptr<const Model>& model, const SessionOptions& options,
                 std::size_t inputTokens)
    : session_(
          model, withRoomFor(inputTokens, *model, options), [this] { sequence_.rewind(0); },
          Task("Loading", formatBytes).progress()) {}

void Replier::edit(const ModelEdits& edits) {
    session_.run([&](Session& session) { sequence_ = editedSequence(session, edits); });
}

Generation Replier::begin(const Tokens& prompt, const GenerationOptions& options) {
    std::optional<Generation> generation;
    session_.run([&](Session& session) { generation.emplace(session, sequence_, prompt, options); },
                 Task("Loading", formatBytes).progress());
    return std::move(*generation);
}

void Replier::write(Generation& generation, Echo echo) {
    Task task("Reading", formatCount);
    std::size_t printed = 0;
    try {
        while (!generation.stopReason()) {
            task.progress().throwIfCancelled();
            session_.run([&](Session&) { generation.next(task.progress()); }, {.stop = task.progress().stop});
            task.hideBar();
            if (echo == Echo::On) {
                print(std::string_view(generation.text()).substr(printed));
                printed = generation.text().size();
            }
        }
    } catch (const std::exception&) {
        if (printed > 0) {
            print("\n");
        }
        throw;
    }
    print(echo == Echo::On ? "\n" : "");
}

void Replier::noteRecovery() {
    if (std::exchange(notedFailures_, session_.failures()) != session_.failures()) {
        note(fmt::format("The device failed, and the model was loaded again on {}. Nothing was lost.",
                         whereItRuns(*session())));
    }
}

} // namespace lamella::cli
