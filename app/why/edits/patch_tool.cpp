#include "why/edits/patch_tool.h"

#include "conversation/compose.h"
#include "shell/text_button.h"
#include "shell/workbench.h"
#include "tools/export_button.h"
#include "tools/job_strip.h"
#include "tools/time_guess.h"
#include "why/why_state.h"
#include "widgets/canvas.h"
#include "widgets/card.h"
#include "widgets/figures.h"
#include "widgets/label.h"

#include <QBoxLayout>

namespace lamella {

PatchTool::PatchTool(WhyState& state)
    : state_(state), form_(new PatchForm),
      strip_(new JobStrip(state.bench().engine, "patching", tr("Patch all"))),
      export_(new ExportButton("patching", *this, state.bench().reporter())) {
    actions_.pick = [this](const PatchCell& cell) {
        study_.picked = cell;
        emit changed();
    };
    actions_.showPart = [this](PatchPart part) {
        study_.shownPart = part;
        showEstimate();
        strip_->isRunning() ? sweep() : sweepIfQuick();
    };
    actions_.openOnBlock = [this](const PatchCell& cell) { openOnBlock(cell); };
    const auto view = [this](const char* name, const QString& caption, auto draw) {
        auto* canvas = new Canvas(name, [this, draw](Sketch& sketch, QRectF area) {
            study_.headScores = study_.model ? state_.bench().headRoles.of(*study_.model) : nullptr;
            draw(sketch, area, study_, actions_);
        });
        canvas->setAccessibleName(caption);
        connect(this, &PatchTool::changed, canvas, &Canvas::invalidate);
        return canvas;
    };
    Canvas* detail = view("patchDetail", tr("One patch"), drawPatchDetail);
    detail->setMinimumSize(236, 240);
    detail->setMaximumWidth(380);
    auto* body = new QHBoxLayout;
    body->addWidget(view("patchMaps", tr("Recovery"), drawPatchMaps), 74);
    body->addWidget(detail, 26);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(10);
    column->addWidget(newFormCard());
    column->addLayout(body, 1);

    export_->addTable(tr("Every patch"), "patching", [this] {
        return patchTable(study_.maps, study_.task, study_.model ? study_.model->tokenizer : Tokenizer());
    });
    connect(this, &PatchTool::changed, export_, [this] { export_->setEnabled(study_.baseline.has_value()); });
    connect(form_, &PatchForm::changed, this, &PatchTool::followForm);
    connect(form_, &PatchForm::changed, this, [this] { form_->setRoomy(true); });
    connect(strip_, &JobStrip::runWanted, this, &PatchTool::sweep);
    connect(strip_, &JobStrip::runningChanged, this, &PatchTool::showEstimate);
    // Queued, so that the chat has the new model too.
    connect(&state.bench().opener, &ModelOpener::changed, this, &PatchTool::followModel,
            Qt::QueuedConnection);
    connect(&state.bench().headRoles, &HeadRoles::changed, this, &PatchTool::changed);
    followModel();
}

QWidget* PatchTool::exportButton() const {
    return export_;
}

QWidget* PatchTool::newFormCard() {
    auto* example = new TextButton(tr("Example"), 12);
    auto* fromChat = new TextButton(tr("From the chat"), 12);
    fromChat->setToolTip(
        plainTooltip(tr("Copy the chat up to the selected token. Then change a word on the right.")));
    auto* foot = new QHBoxLayout;
    foot->addWidget(strip_, 1);
    foot->addWidget(fromChat);
    foot->addWidget(example);
    auto* card = new Card;
    auto* column = new QVBoxLayout(card);
    column->setContentsMargins(14, 10, 14, 10);
    column->setSpacing(gridUnit);
    column->addWidget(form_);
    column->addLayout(foot);
    connect(example, &QAbstractButton::clicked, this, [this] {
        form_->setSides(example_);
        sweepIfQuick();
    });
    connect(fromChat, &QAbstractButton::clicked, this,
            [this] { form_->setSides(PatchForm::sidesFrom(*state_.inspection())); });
    fromChat->hide();
    connect(&state_, &WhyState::changed, fromChat,
            [this, fromChat] { fromChat->setVisible(!state_.isEmpty()); });
    return card;
}

void PatchTool::showEvent(QShowEvent* /*event*/) {
    sweepIfQuick();
}

void PatchTool::followModel() {
    const std::optional<OpenModel>& open = state_.bench().opener.current();
    setEnabled(open.has_value());
    study_.model.reset();
    const bool isUntouched = form_->sides() == example_;
    if (open) {
        example_ = PatchForm::exampleFor(*open->model);
    }
    isUntouched ? form_->setSides(example_) : followForm();
    sweepIfQuick();
}

void PatchTool::followForm() {
    PatchStudy next{.shownPart = study_.shownPart};
    QString problem;
    if (const std::optional<OpenModel>& open = state_.bench().opener.current()) {
        try {
            next.task = form_->task(*open->model);
            next.model = open->model;
        } catch (const Error& error) {
            problem = QString::fromUtf8(error.what());
        }
    }
    if (next.model && next.model == study_.model && next.task == study_.task) {
        return;
    }
    strip_->cancel();
    study_ = std::move(next);
    strip_->showProblem(problem);
    showEstimate();
}

std::vector<PatchPart> PatchTool::missingParts() const {
    std::vector<PatchPart> parts;
    for (const PatchPart part : {study_.shownPart, PatchPart::Heads}) {
        if (const auto map = study_.maps.find(part);
            study_.model && (map == study_.maps.end() || !map->second.isComplete())) {
            parts.push_back(part);
        }
    }
    return parts;
}

void PatchTool::showEstimate() {
    const std::vector<PatchPart> parts = missingParts();
    ModelWork work;
    std::uint64_t patches = 0;
    for (const PatchPart part : parts) {
        work.readTokens += patchWork(study_.task, part, study_.model->spec);
        patches +=
            std::uint64_t{patchColumns(study_.task, part, study_.model->spec)} * study_.model->spec.layers;
    }
    const QString length = tr("%1 tokens each").arg(countText(study_.task.clean.size()));
    if (parts.empty()) {
        strip_->setSummary(study_.model ? length + tr(" · click a cell to see its run") : QString());
    } else {
        strip_->setSummary(length + tr(" · %1 patches").arg(countText(patches)),
                           guessSeconds(*state_.bench().opener.current(), work));
    }
    strip_->setRunnable(!parts.empty());
    emit changed();
}

void PatchTool::sweepIfQuick() {
    if (isVisible() && !strip_->isRunning() && strip_->isQuick()) {
        sweep();
    }
}

void PatchTool::sweep() {
    const std::vector<PatchPart> parts = missingParts();
    if (parts.empty()) {
        return;
    }
    form_->setRoomy(false);
    const auto sendBaseline =
        strip_->courier<PatchStudy::Baseline>([this](const auto& baseline) { study_.baseline = baseline; });
    const auto sendCells =
        strip_->courier<std::vector<PatchCell>>([this](const std::vector<PatchCell>& cells) {
            addPatches(study_.maps, cells, study_.task, study_.model->spec);
            emit changed();
        });
    const auto work = [sendBaseline, sendCells, parts, model = study_.model,
                       task = study_.task](JobContext& job) {
        if (job.transcript.model != model) {
            throw Cancelled();
        }
        Patcher patcher(job.session, task, job.progress);
        sendBaseline({patcher.clean(), patcher.corrupt()});
        const auto visit = [&](std::vector<PatchCell> cells) {
            sendCells(std::move(cells));
            job.yield();
        };
        patcher.sweep(parts, visit, job.progress);
        return true;
    };
    strip_->run(tr("Patching"), state_.bench().conversation.transcript(), work, [](const auto&) {});
}

void PatchTool::openOnBlock(const PatchCell& cell) {
    Conversation& conversation = state_.bench().conversation;
    if (conversation.shown()->tokens != study_.task.clean || !conversation.edits().list().empty()) {
        const Transcript empty{.model = study_.model, .isCompletion = true};
        conversation.startFrom(awaitingReply(empty, {{"user", form_->sides()[0].prompt.toStdString()}}, {}),
                               {});
    }
    constexpr std::array steps{Step::Input, Step::AttentionOut, Step::FeedForward, Step::Attention};
    const bool isHead = cell.part == PatchPart::Heads;
    state_.openOnBlock({.position = isHead ? conversation.length() - 1 : cell.column,
                        .layer = cell.layer,
                        .step = steps.at(static_cast<std::size_t>(cell.part)),
                        .head = isHead ? std::optional(cell.column) : std::nullopt});
}

} // namespace lamella
