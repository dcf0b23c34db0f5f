#include "why/head_roles.h"

#include "analysis/head_scores.h"
#include "chat/inspector.h"
#include "tools/time_guess.h"

#include <utility>

namespace lamella {

HeadRoles::HeadRoles(Engine& engine, const Conversation& conversation, const Inspector& inspector) {
    connect(&engine, &Engine::opened, this, [this](Request, const OpenModel& open) {
        constexpr double unnoticedSeconds = 1.5;
        isDue_ = !of(*open.model) && open.context >= repeatedRandomLength &&
                 guessSeconds(open, {.readTokens = repeatedRandomLength}) < unnoticedSeconds;
    });
    connect(&inspector, &Inspector::inspectionChanged, this, [this, &engine, &conversation, &inspector] {
        if (!inspector.inspection() || !std::exchange(isDue_, false)) {
            return;
        }
        const std::shared_ptr<const Model> model = conversation.transcript()->model;
        request_ = engine.compute(
            "head roles", JobPace::Long, conversation.transcript(), this,
            [](JobContext& job) {
                return scoreHeads(job.session, repeatedRandomTokens(job.session.model()), {}, job.progress);
            },
            [this, model](const std::shared_ptr<const HeadScores>& scores) {
                request_ = 0;
                keep(model, scores);
            });
    });
    // The head finder tells of what went wrong, if it is asked to try again.
    connect(&engine, &Engine::failed, this,
            [this](Request request) { request_ = request == request_ ? 0 : request_; });
}

std::shared_ptr<const HeadScores> HeadRoles::of(const Model& model) const {
    return model_.lock().get() == &model ? scores_ : nullptr;
}

void HeadRoles::keep(const std::shared_ptr<const Model>& model, std::shared_ptr<const HeadScores> scores) {
    model_ = model;
    scores_ = std::move(scores);
    isDue_ = false;
    emit changed();
}

} // namespace lamella
