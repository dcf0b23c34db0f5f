#include "lab/needle_tool.h"

#include "lab/needle_controls.h"
#include "shell/workbench.h"
#include "tools/export_button.h"
#include "tools/job_strip.h"
#include "tools/time_guess.h"
#include "widgets/canvas.h"
#include "widgets/card.h"
#include "widgets/figures.h"

#include <QBoxLayout>

#include <algorithm>
#include <utility>

namespace lamella {
namespace {

Transcript needleTranscript(const std::shared_ptr<const Model>& model, const NeedleResult& result) {
    NeedlePrompt prompt = NeedlePlan(model, {&result.asked, 1}).promptAt(0);
    Transcript chat{
        .model = model, .isCompletion = !model->chatTemplate, .messages = std::move(prompt.messages)};
    chat.tokens = std::move(prompt.ids);
    chat.turns = std::move(prompt.turns);
    chat.written.resize(chat.tokens.size());
    chat.notes.resize(chat.messages.size());
    for (const Candidate& token : result.replyTokens) {
        chat.append(token.id, token.probability);
    }
    chat.spellLastMessage(true);
    chat.notes.back().writing =
        Writing{{.temperature = 0}, chat.canGoOn() ? Ending::Stopped : Ending::Finished};
    return chat;
}

} // namespace

NeedleTool::NeedleTool(Workbench& bench)
    : bench_(bench), controls_(new NeedleControls), strip_(new JobStrip(bench.engine, "needle", tr("Run"))),
      figures_(new QWidget), export_(new ExportButton("needle", *figures_, bench.reporter())) {
    auto* settings = new Card;
    auto* settingsColumn = new QVBoxLayout(settings);
    settingsColumn->setContentsMargins(16, 10, 16, 12);
    settingsColumn->setSpacing(gridUnit);
    settingsColumn->addWidget(controls_);
    settingsColumn->addWidget(strip_);
    auto* row = new QHBoxLayout(figures_);
    row->setContentsMargins({});
    row->setSpacing(gridUnit);
    const auto addView = [&](const QString& name, const QString& caption, auto draw, int stretch) {
        auto* canvas =
            new Canvas(name, [this, draw](Sketch& sketch, QRectF area) { draw(sketch, area, view_); });
        canvas->setAccessibleName(caption);
        canvas->setMinimumSize(340, 380);
        connect(this, &NeedleTool::changed, canvas, &Canvas::invalidate);
        row->addWidget(canvas, stretch);
    };
    addView("needleMap", tr("Found, by length and depth"), drawNeedleMap, 3);
    addView("needleCell", tr("The selected cell"), drawNeedleCell, 2);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(gridUnit);
    column->addWidget(settings);
    column->addWidget(figures_, 1);

    export_->addTable(tr("Every answer"), "needle",
                      [this] { return view_.results.table(view_.grid, view_.model->spec); });
    export_->addTable(tr("The ranked heads"), "needle-heads",
                      [this] { return view_.results.headTable(view_.grid); });
    view_.select = [this](const NeedleCase& asked) {
        view_.selected = asked;
        isPicked_ = true;
        refresh();
    };
    view_.open = [this](std::optional<std::size_t> rank) { openSelected(rank); };
    connect(controls_, &NeedleControls::changed, this, [this] {
        strip_->showProblem({});
        replan();
    });
    connect(strip_, &JobStrip::runWanted, this, &NeedleTool::run);
    connect(strip_, &JobStrip::runningChanged, this,
            [this] { strip_->isRunning() ? refresh() : void(replan()); });
    connect(&bench.engine, &Engine::opened, this,
            [this](Request, const OpenModel& open, const SessionOptions& options) { adopt(open, options); });
    // Queued, so that the chat has taken the new context.
    const auto goOn = [this] {
        if (waiting_ && !bench_.opener.isOpening()) {
            const auto action = std::exchange(waiting_, nullptr);
            if (open_->context >= wantedContext_) {
                action();
            }
            refresh();
        }
    };
    connect(&bench.opener, &ModelOpener::openingChanged, this, goOn, Qt::QueuedConnection);
    strip_->setRunnable(false);
    refresh();
}

QWidget* NeedleTool::exportButton() const {
    return export_;
}

bool NeedleTool::isBusy() const {
    return strip_->isRunning() || waiting_ != nullptr;
}

void NeedleTool::prepare(std::uint32_t facts) {
    strip_->cancel();
    NeedleGrid grid = usualGrid();
    grid.facts = facts;
    controls_->setGrid(grid);
    run();
}

void NeedleTool::adopt(const OpenModel& open, const SessionOptions& options) {
    const bool isNew = open.model != view_.model;
    if (isNew || open.cache.type != open_->cache.type || options.exact != isExact_) {
        strip_->cancel();
        view_.results = {};
        waiting_ = nullptr;
    }
    open_ = open;
    isExact_ = options.exact;
    view_.model = open.model;
    if (isNew) {
        isPicked_ = false;
        strip_->showProblem({});
        controls_->setModel(open.model->spec);
        controls_->setGrid(usualGrid());
    }
    replan();
}

double NeedleTool::guessFor(const NeedleCost& cost) const {
    return guessSeconds(*open_, {.readTokens = cost.work, .decodeSteps = cost.decodeSteps});
}

NeedleGrid NeedleTool::usualGrid() const {
    constexpr double patience = 180;
    constexpr double moment = 2;
    constexpr std::uint32_t shortestLongest = 1024;
    // All the depths together read about this many times the longest text.
    constexpr std::uint64_t readings = 4;
    const ModelSpec& spec = view_.model->spec;
    const auto guess = [&](std::uint32_t longest) {
        return guessFor({.work = readings * readingWork(spec, longest)});
    };
    std::uint32_t longest = needleLengthPastTraining(spec);
    while (longest / 2 >= shortestLongest && guess(longest) > patience) {
        longest /= 2;
    }
    return {.lengths = needleLengthsUpTo(longest, spec), .trials = guess(longest) < moment ? needleRooms : 1};
}

std::shared_ptr<const NeedlePlan> NeedleTool::replan() {
    std::shared_ptr<const NeedlePlan> plan;
    try {
        view_.grid = controls_->grid();
        const NeedleGrid& grid = view_.grid;
        NeedleCase& selected = view_.selected;
        selected.facts = grid.facts;
        if (const std::vector<NeedleCase> cases = grid.cases();
            !std::ranges::binary_search(cases, selected)) {
            selected = cases.front();
        }
        const std::vector<NeedleCase> missing = view_.results.missing(grid);
        plan = missing.empty() ? nullptr : std::make_shared<const NeedlePlan>(view_.model, missing);
        strip_->setSummary(tr("All asked. Add a length, a depth or trials, and only those will run."));
    } catch (const Error& error) {
        strip_->showProblem(error.what());
    }
    if (plan) {
        const NeedleCost cost = plan->cost();
        QString summary =
            tr("Prompts: %1 · reads %2 of their %3 tokens, as they share starts")
                .arg(countText(plan->size()), countText(cost.readTokens), countText(cost.promptTokens));
        if (plan->longest() > open_->context) {
            summary += tr(" · enlarges the context to %1").arg(countText(plan->longest()));
        }
        strip_->setSummary(summary, guessFor(cost));
    }
    strip_->setRunnable(plan != nullptr);
    refresh();
    return plan;
}

void NeedleTool::run() {
    if (const auto plan = replan()) {
        withContext(plan->longest(), [this, plan] { start(plan); });
    }
}

void NeedleTool::start(const std::shared_ptr<const NeedlePlan>& plan) {
    const auto send = strip_->courier<NeedleResult>([this](const NeedleResult& result) { take(result); });
    const auto work = [plan, send](JobContext& context) {
        Sequence sequence;
        runNeedles(context.session, sequence, *plan, {send, context.progress, context.yield});
        return true;
    };
    strip_->run(tr("Asking"), bench_.conversation.transcript(), work, [](const auto&) {});
}

void NeedleTool::take(const NeedleResult& result) {
    // The success from furthest back has the most to show.
    const NeedleResult* shown = view_.results.find(view_.selected);
    const auto merit = [](const NeedleResult& of) {
        return std::pair(of.found, of.found ? of.promptTokens - of.facts.front().begin : 0);
    };
    if (!isPicked_ && (shown == nullptr || merit(result) > merit(*shown))) {
        view_.selected = result.asked;
    }
    view_.results.add(result);
    refresh();
}

void NeedleTool::openSelected(std::optional<std::size_t> rank) {
    isPicked_ = true;
    const NeedleResult result = *view_.results.find(view_.selected);
    withContext(result.asked.length, [this, result, rank] {
        Conversation& conversation = bench_.conversation;
        const Transcript chat = needleTranscript(view_.model, result);
        if (conversation.shown()->tokens != chat.tokens || !conversation.shown()->edits.empty()) {
            conversation.startFrom(chat, tr("Needle: %1").arg(needlePlaceText(result.asked)));
        }
        const NeedleHead& head = result.heads.at(rank.value_or(0));
        Selection& selection = bench_.selection;
        bench_.inspector.pick(result.promptTokens);
        selection.setStep(Step::Attention);
        selection.setLayer(head.layer);
        selection.setHead(head.head);
        selection.setSource(head.favourite);
        if (rank) {
            emit pageWanted("block");
        }
    });
}

void NeedleTool::withContext(std::uint32_t tokens, std::function<void()> action) {
    if (tokens <= open_->context) {
        action();
        return;
    }
    waiting_ = std::move(action);
    wantedContext_ = tokens;
    bench_.opener.change([tokens](SessionOptions& options) { options.context = tokens; });
    refresh();
}

void NeedleTool::refresh() {
    controls_->setEnabled(view_.model && !isBusy());
    export_->setEnabled(view_.results.tally(view_.grid).asked > 0);
    emit changed();
}

} // namespace lamella
