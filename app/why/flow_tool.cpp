#include "why/flow_tool.h"

#include "analysis/why_tables.h"
#include "base/wording.h"
#include "shell/workbench.h"
#include "tools/export_button.h"
#include "tools/job_strip.h"
#include "tools/time_guess.h"
#include "widgets/figures.h"
#include "widgets/label.h"

#include <QHBoxLayout>
#include <QSlider>

#include <algorithm>
#include <array>
#include <thread>

namespace lamella {
namespace {

constexpr std::array flowThresholds{FlowGraph::leastShare, 0.007F, 0.01F, 0.015F, 0.02F, 0.025F,
                                    FlowGraph::usualShare, 0.04F,  0.05F, 0.07F,  0.1F,  0.15F,
                                    FlowGraph::mostShare};

double guessFlowSeconds(const OpenModel& open, std::uint32_t position) {
    const double multiplyAddsPerSecond = 1.5e10 * std::max(1U, std::thread::hardware_concurrency());
    return guessSeconds(open,
                        {.decodeSteps = std::min<std::uint64_t>(position + 1, FlowGraph::mostPositions)}) +
           flowMultiplyAdds(open.model->spec, position) / multiplyAddsPerSecond;
}

} // namespace

FlowTool::FlowTool(WhyState& state)
    : WhyTool(state, "flow", tr("Flow graph")), slider_(new QSlider(Qt::Horizontal)), least_(new Label) {
    QHBoxLayout* row = addStrip(tr("Trace"));
    slider_->setObjectName("flowThreshold");
    slider_->setAccessibleName(tr("Thin the routes"));
    slider_->setRange(0, flowThresholds.size() - 1);
    slider_->setPageStep(1);
    slider_->setValue(std::ranges::find(flowThresholds, FlowGraph::usualShare) - flowThresholds.begin());
    slider_->setFixedWidth(160);
    slider_->setFocusPolicy(Qt::TabFocus);
    least_->setFont(figureFont(12));
    least_->setFixedWidth(40);
    row->addSpacing(gridUnit);
    row->addWidget(new Label(tr("Hide links under"), Label::Role::Quiet));
    row->addWidget(least_);
    row->addWidget(slider_);
    connect(slider_, &QSlider::valueChanged, this, [this] {
        thin();
        refresh();
    });
    connect(slider_, &QSlider::sliderReleased, this, &FlowTool::refresh, Qt::QueuedConnection);
    connect(&strip(), &JobStrip::runWanted, this, &FlowTool::trace);
    exportButton()->addTable(tr("The routes on show"), "flow", [this] {
        if (!subject_) {
            throw Error(Core::tr("No token is selected any more."));
        }
        return flowTable(subject_->model->tokenizer, subject_->tokens, routes_);
    });
    // The same model may now run on another device, or with other arithmetic.
    connect(&state.bench().engine, &Engine::opened, this, [this] {
        subject_.reset();
        refresh();
    });
    // The graph must not keep a model's files open once the page has left it.
    connect(&state, &WhyState::changed, this, [this] {
        if (!hasSubject() && subject_) {
            refresh();
        }
    });
    thin();
}

float FlowTool::threshold() const {
    return flowThresholds.at(slider_->value());
}

bool FlowTool::isWanting() const {
    return !isComplete_ || (!routes_.openEnds.empty() && threshold() != graph_->threshold);
}

void FlowTool::refresh() {
    const Inspection* now = state().inspection().get();
    if (now == nullptr || !subject_ || now->model != subject_->model || now->edits != subject_->edits ||
        now->trace.position != subject_->trace.position ||
        sharedLength(now->tokens, subject_->tokens) <= now->trace.position) {
        strip().cancel();
        subject_ = now == nullptr ? std::nullopt
                                  : std::optional(Inspection{.model = now->model,
                                                             .tokens = now->tokens,
                                                             .trace = {.position = now->trace.position},
                                                             .edits = now->edits});
        graph_.reset();
        isComplete_ = false;
        tried_.reset();
        node_.reset();
        thin();
    }
    strip().setRunnable(subject_ && isWanting());
    if (!subject_ || !isWanting()) {
        strip().setSummary(
            !subject_ ? QString()
                      : tr("%1 links among %2 tokens")
                            .arg(countText(routes_.edges.size()), countText(routes_.positions.size())));
        return;
    }
    strip().setSummary(tr("Replays each token on a route"),
                       guessFlowSeconds(state().open(), subject_->trace.position));
    if (isVisible() && tried_ != threshold() && !slider_->isSliderDown() && strip().isQuick()) {
        trace();
    }
}

void FlowTool::thin() {
    least_->setText(QString::number(threshold() * 100, 'g', 2) + '%');
    routes_ = graph_ ? routesOf(*graph_, threshold()) : FlowRoutes();
    redraw();
}

void FlowTool::trace() {
    tried_ = threshold();
    // A whole graph stays on show until the one that replaces it is whole too.
    const auto send = strip().courier<FlowGraph>([this](const FlowGraph& graph) {
        if (!isComplete_) {
            graph_ = graph;
            thin();
        }
    });
    const auto work = [send, at = *subject_, threshold = threshold()](JobContext& job) {
        expectRunOf(at, job);
        const Progress yielding{[&](std::uint64_t done, std::uint64_t total) {
                                    job.progress.report(done, total);
                                    job.yield();
                                },
                                job.progress.stop};
        return traceFlow(job.session, job.sequence, at.tokens, at.trace.position, threshold, send, yielding);
    };
    strip().run(tr("Tracing back from the last layer"), state().bench().conversation.transcript(), work,
                [this](const std::shared_ptr<const FlowGraph>& graph) {
                    graph_ = *graph;
                    isComplete_ = true;
                    thin();
                    refresh();
                });
}

} // namespace lamella
