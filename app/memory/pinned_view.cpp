#include "memory/pinned_view.h"

#include "analysis/memory/scenario_file.h"
#include "base/error.h"
#include "base/wording.h"
#include "memory/captions.h"
#include "memory/chart_notes.h"
#include "memory/scenario_charts.h"
#include "widgets/canvas.h"

#include <algorithm>
#include <set>

namespace lamella {
namespace {

constexpr int pinnedRowHeight = 44;
constexpr int pinnedTitleHeight = 18;
constexpr double pinnedColumnWidth = 76;

QString pinnedDetails(const MemoryAnswers& answers) {
    const Scenario& scenario = answers.scenario;
    const ModelSpec& spec = scenario.model.spec;
    return QStringList{QString::fromStdString(scenario.summary()),
                       MemoryText::tr("%1 layers, %2 query heads, %3 KV heads of %4; %5 parameters")
                           .arg(countText(spec.layers), countText(spec.heads), countText(spec.kvHeads),
                                countText(spec.headDim), countText(answers.parameters.total)),
                       spoken(shareReadOut(MemoryText::tr("The fullest GPU"), answers.footprint.fullest())),
                       budgetLevelCaption(scenario.budget)}
        .join('\n');
}

/// Takes the columns from the right of `row`.
void drawPinnedColumns(Sketch& sketch, QRectF& row, const QStringList& cells, const QColor& color,
                       const QFont& font) {
    for (const QString& cell : QStringList(cells.rbegin(), cells.rend())) {
        sketch.text(takeRight(row, pinnedColumnWidth), cell, color, font, Qt::AlignRight);
    }
}

} // namespace

PinnedView::PinnedView()
    : rows_(new Canvas("pinned", [this](Sketch& sketch, QRectF area) { draw(sketch, area); })) {
    setWidget(named(MemoryText::tr("Pinned"), rows_));
    makeBare(*this);
}

std::vector<Scenario> PinnedView::scenarios() const {
    std::vector<Scenario> all(pinned_.size());
    std::ranges::transform(pinned_, all.begin(), &MemoryAnswers::scenario);
    return all;
}

void PinnedView::clear() {
    pinned_.clear();
    redraw();
}

void PinnedView::add(const std::vector<Scenario>& scenarios) {
    const auto textOf = [](const Scenario& scenario) { return scenariosToText({&scenario, 1}); };
    std::vector<MemoryAnswers> all = pinned_;
    std::set<std::string> known;
    for (const MemoryAnswers& answers : all) {
        known.insert(textOf(answers.scenario));
    }
    for (const Scenario& scenario : scenarios) {
        if (known.insert(textOf(scenario)).second) {
            all.push_back(answersFor(scenario));
        }
    }
    // Saving adds the present scenario to them.
    if (all.size() >= maxSavedScenarios) {
        throw Error(Core::tr("At most {} scenarios can be pinned.", maxSavedScenarios - 1),
                    Core::tr("Remove some first."));
    }
    pinned_ = std::move(all);
    redraw();
}

void PinnedView::setCurrent(const MemoryAnswers& answers) {
    current_ = answers;
    redraw();
}

void PinnedView::redraw() {
    rows_->setMinimumHeight(pinnedTitleHeight + pinnedRowHeight * static_cast<int>(1 + pinned_.size()));
    rows_->invalidate();
}

void PinnedView::drawRow(Sketch& sketch, QRectF row, const MemoryAnswers& answers, double fullScale) {
    const GpuShare& share = answers.footprint.fullest();
    QRectF title = takeTop(row, 20);
    const QString verdict = answers.fits ? MemoryText::tr("Fits") : MemoryText::tr("Does not fit");
    sketch.text(takeRight(title, 130),
                answers.estimateReasons.empty() ? verdict : MemoryText::tr("%1, estimated").arg(verdict),
                answers.fits ? theme().value : theme().key, textFont(11, QFont::DemiBold), Qt::AlignRight);
    const QString summary = QString::fromStdString(answers.scenario.summary());
    const bool isCurrent = &answers == &*current_;
    sketch.text(title, isCurrent ? MemoryText::tr("Now: %1").arg(summary) : summary, theme().text,
                textFont(12, isCurrent ? QFont::DemiBold : QFont::Normal));

    QRectF line = takeTop(row, 16);
    drawPinnedColumns(sketch, line,
                      {bytesText(share.totalBytes()), countText(answers.longestContext),
                       countText(answers.mostChats), rateCaption(answers.ownSharing().tokensPerSecond)},
                      theme().text, figureFont(11));
    const QRectF track = line.adjusted(0, 2, -gridUnit, -2);
    sketch.fill(track, theme().card);
    const double perByte = track.width() / fullScale;
    QRectF rest = track;
    const std::vector<ChartInk> inks = shareInks();
    const std::vector<std::uint64_t> parts = shareParts(share);
    for (std::size_t part = 0; part < parts.size(); ++part) {
        sketch.fill(takeLeft(rest, static_cast<double>(parts[part]) * perByte), inks[part].color());
    }
    if (const double x = track.left() + static_cast<double>(answers.scenario.budget.usableBytes()) * perByte;
        x <= track.right()) {
        sketch.line({x, line.top()}, {x, line.bottom()}, theme().key, 2);
    }
}

void PinnedView::draw(Sketch& sketch, QRectF area) {
    constexpr double removeWidth = 26;
    sketch.fill(area, theme().panel);
    if (!current_) {
        return;
    }
    area.adjust(4, 0, 0, 0);
    QRectF titles = takeTop(area, pinnedTitleHeight).adjusted(0, 0, -removeWidth, 0);
    drawPinnedColumns(sketch, titles,
                      {MemoryText::tr("Each GPU"), MemoryText::tr("Longest"), MemoryText::tr("Chats"),
                       MemoryText::tr("Tokens/s")},
                      theme().quiet, textFont(11));
    std::uint64_t largest = current_->footprint.fullest().totalBytes();
    for (const MemoryAnswers& answers : pinned_) {
        largest = std::max(largest, answers.footprint.fullest().totalBytes());
    }
    const double fullScale = 1.3 * static_cast<double>(largest);
    const QRectF first = takeTop(area, pinnedRowHeight).adjusted(0, 0, -removeWidth, -4);
    drawRow(sketch, first, *current_, fullScale);
    sketch.spot({first, pinnedDetails(*current_)});
    for (std::size_t index = 0; index < pinned_.size(); ++index) {
        QRectF row = takeTop(area, pinnedRowHeight).adjusted(0, 0, 0, -4);
        const QRectF remove = takeRight(row, removeWidth).adjusted(4, 8, -2, -8);
        drawRow(sketch, row, pinned_[index], fullScale);
        sketch.spot(
            {row, pinnedDetails(pinned_[index]), [this, index] { onRestore(pinned_.at(index).scenario); }});
        sketch.text(remove, "×", theme().quiet, textFont(15), Qt::AlignHCenter);
        sketch.spot({remove, MemoryText::tr("Unpin"), [this, index] {
                         pinned_.erase(pinned_.begin() + static_cast<std::ptrdiff_t>(index));
                         redraw();
                         onRemoved();
                     }});
    }
    if (pinned_.empty()) {
        sketch.text(takeTop(area, pinnedRowHeight),
                    MemoryText::tr("Pin this scenario, then change it, to compare the two."), theme().quiet,
                    textFont(12));
    }
}

} // namespace lamella
