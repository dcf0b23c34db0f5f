#include "why/lens_tool.h"

#include "analysis/why_tables.h"
#include "base/wording.h"
#include "shell/workbench.h"
#include "tools/export_button.h"
#include "tools/job_strip.h"
#include "tools/time_guess.h"

#include <algorithm>

namespace lamella {

LensTool::LensTool(WhyState& state) : WhyTool(state, "lens", tr("Logit lens")) {
    addStrip(tr("Read"));
    connect(&strip(), &JobStrip::runWanted, this, &LensTool::read);
    connect(&strip(), &JobStrip::runningChanged, this, &LensTool::refresh, Qt::QueuedConnection);
    // The same model may now run on another device, or with other arithmetic.
    connect(&state.bench().engine, &Engine::opened, this, [this] {
        model_.reset();
        refresh();
    });
    exportButton()->addTable(tr("The tokens in view"), "lens", [this] {
        if (!hasSubject()) {
            throw Error(Core::tr("No token is selected any more."));
        }
        std::vector<LensColumn> shown;
        for (std::uint32_t position = window_.begin; position < window_.end; ++position) {
            if (const LensColumn* column = columnAt(position)) {
                shown.push_back(*column);
            }
        }
        return lensTable(this->state().model().tokenizer, tokens_, shown, this->state().followed());
    });
}

void LensTool::refresh() {
    if (!hasSubject()) {
        strip().cancel();
        strip().setSummary({});
        strip().setRunnable(false);
        return;
    }
    forgetStaleColumns();
    placeWindow();
    const Range missing = unread();
    const std::uint32_t count = missing.end - missing.begin;
    const ModelSpec& spec = state().spec();
    // Each layer's reading is one more product with the unembedding.
    const double readings =
        static_cast<double>(spec.layers) * spec.vocab * spec.hidden / parameterCount(spec);
    strip().setRunnable(count > 0);
    strip().setSummary(
        count == 0 ? tr("Every token in view has been read")
                   : tr("%1 more tokens through %2 layers").arg(count).arg(spec.layers),
        guessSeconds(state().open(), {.readTokens = static_cast<std::uint64_t>(count * (1 + readings))}));
    if (count > 0 && isVisible() && tried_ != window_ && strip().isQuick()) {
        read();
    }
}

void LensTool::forgetStaleColumns() {
    const Inspection& now = *state().inspection();
    const bool isSameRun = model_.lock() == now.model && edits_ == now.edits;
    const std::size_t kept = isSameRun ? sharedLength(tokens_, now.tokens) : 0;
    if (kept < tokens_.size()) {
        strip().cancel();
        columns_.erase(columns_.lower_bound(kept), columns_.end());
        tried_.reset();
    }
    model_ = now.model;
    edits_ = now.edits;
    tokens_ = now.tokens;
}

void LensTool::placeWindow() {
    constexpr double narrowestColumn = 62;
    constexpr std::uint32_t farthestKept = 128;
    const std::uint32_t position = state().trace().position;
    const std::uint32_t length =
        std::max(std::min<std::uint32_t>(tokens_.size(), state().open().context), position + 1);
    const std::uint32_t count =
        std::min<std::uint32_t>(std::max((mainWidth() - 26) / narrowestColumn, 2.0), length);
    std::uint32_t end = window_.end;
    if (position >= end || position + count < end) {
        // A step past an edge scrolls by one. After a jump, most of the room is for what came before.
        end = position + count + 1 == end ? position + count : position == end ? position + 1 : position + 2;
    }
    end = std::clamp(end, count, length);
    window_ = {end - count, end};
    std::erase_if(columns_, [&](const auto& column) {
        return column.first + farthestKept < position || column.first > position + farthestKept;
    });
}

Range LensTool::unread() const {
    Range missing = window_;
    while (missing.begin < missing.end && columns_.contains(missing.begin)) {
        ++missing.begin;
    }
    while (missing.begin < missing.end && columns_.contains(missing.end - 1)) {
        --missing.end;
    }
    return missing;
}

void LensTool::read() {
    tried_ = window_;
    const auto send = strip().courier<LensColumn>([this](const LensColumn& column) {
        columns_[column.position] = column;
        redraw();
    });
    const auto work = [send, missing = unread(), at = state().inspection()](JobContext& job) {
        expectRunOf(*at, job);
        Sequence fork = job.sequence;
        const auto visit = [&](const LensColumn& column) {
            send(column);
            job.yield();
        };
        visitLens(job.session, fork, at->tokens, missing, {}, mostGuesses, visit, job.progress);
        return true;
    };
    strip().run(tr("Reading the layers"), state().bench().conversation.transcript(), work,
                [this](const auto&) { refresh(); });
}

std::shared_ptr<const LensColumn> LensTool::selectedColumn() {
    return state().workings().fromCache(Workings::Topic::LensColumn, state().followed(), 0,
                                        [followed = state().followed()](const Inspection& at,
                                                                        Session& session, const Sequence&,
                                                                        const Progress& progress) {
                                            return lensOf(session, at.trace, followed, mostGuesses, progress);
                                        });
}

const LensColumn* LensTool::columnAt(std::uint32_t position) {
    if (position == state().trace().position && selectedColumn()) {
        return selectedColumn().get();
    }
    const auto found = columns_.find(position);
    return found == columns_.end() ? nullptr : &found->second;
}

} // namespace lamella
