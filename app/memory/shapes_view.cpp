#include "memory/shapes_view.h"

#include "library/entry_captions.h"
#include "memory/captions.h"
#include "widgets/canvas.h"

#include <algorithm>

namespace lamella {
namespace {

constexpr int shapeNamesWidth = 116;
constexpr int narrowestShapeColumn = 112;
constexpr int lowestShapeRow = 17;

std::vector<std::pair<QString, QString>> shapeFigures(const MemoryAnswers& answers) {
    const PlannedModel& model = answers.scenario.model;
    const ModelSpec& spec = model.spec;
    const auto& experts = model.experts;
    const QString chosen =
        experts ? MemoryText::tr("%1 of %2").arg(experts->active).arg(experts->routed) : QString();
    return {{{}, QString::fromStdString(model.name)},
            {MemoryText::tr("Parameters"), roundParametersText(answers.parameters.total)},
            {MemoryText::tr("Active for a token"), roundParametersText(answers.parameters.active)},
            {MemoryText::tr("Experts chosen"), experts ? chosen : MemoryText::tr("dense")},
            {MemoryText::tr("Layers"), countText(spec.layers)},
            {MemoryText::tr("Hidden width"), countText(spec.hidden)},
            {MemoryText::tr("FFN width"), countText(experts ? experts->ffn : spec.ffn)},
            {MemoryText::tr("Query heads"), countText(spec.heads)},
            {MemoryText::tr("KV heads"), model.latent ? MemoryText::tr("latent") : countText(spec.kvHeads)},
            {MemoryText::tr("Vocabulary"), countText(spec.vocab)},
            {MemoryText::tr("Trained context"), countText(spec.trainedContext)},
            {MemoryText::tr("Cache for a token"), bytesText(answers.footprint.bytesPerToken)}};
}

} // namespace

ShapesView::ShapesView()
    : table_(new Canvas("shapes", [this](Sketch& sketch, QRectF area) { draw(sketch, area); })) {
    setWidget(named(MemoryText::tr("Shapes"), table_));
    makeBare(*this);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAsNeeded);
}

std::vector<ChartInk> ShapesView::legend() {
    return {{MemoryText::tr("Differs from its left"), &Theme::accent, 0.25F}};
}

void ShapesView::setScenarios(const std::vector<MemoryAnswers>& pinned, const MemoryAnswers& present) {
    columns_.assign(1, {});
    for (const auto& figure : shapeFigures(present)) {
        columns_.front() << figure.first;
    }
    for (std::size_t index = 0; index <= pinned.size(); ++index) {
        QStringList column;
        for (const auto& figure : shapeFigures(index < pinned.size() ? pinned[index] : present)) {
            column << figure.second;
        }
        if (std::ranges::find(columns_, column) == columns_.end()) {
            columns_.push_back(column);
        }
    }
    table_->setMinimumSize(shapeNamesWidth + narrowestShapeColumn * static_cast<int>(columns_.size() - 1),
                           lowestShapeRow * static_cast<int>(columns_.front().size()));
    table_->invalidate();
}

void ShapesView::draw(Sketch& sketch, QRectF area) const {
    sketch.fill(area, theme().panel);
    if (columns_.empty()) {
        return;
    }
    const qsizetype rows = columns_.front().size();
    const double height = std::min(34.0, area.height() / static_cast<double>(rows));
    const double width =
        std::min(170.0, (area.width() - shapeNamesWidth) / static_cast<double>(columns_.size() - 1));
    for (qsizetype index = 0; index < rows; ++index) {
        QRectF row = takeTop(area, height);
        if (index % 2 == 1) {
            sketch.fill(row, theme().card, 3);
        }
        sketch.text(takeLeft(row, shapeNamesWidth).adjusted(6, 0, 0, 0), columns_.front()[index],
                    theme().quiet, textFont(12));
        for (std::size_t column = 1; column < columns_.size(); ++column) {
            const QRectF cell = takeLeft(row, width);
            const QString& figure = columns_[column][index];
            const bool differs = column > 1 && figure != columns_[column - 1][index];
            if (differs && index > 0) {
                sketch.fill(cell.adjusted(8, 1, 0, -1), legend().front().color(), 3);
            }
            sketch.word(cell.adjusted(0, 0, -6, 0), figure, theme().text,
                        index == 0 ? textFont(12, QFont::DemiBold)
                                   : figureFont(12, differs ? QFont::Bold : QFont::Normal),
                        Qt::AlignRight);
        }
        if (columns_.size() == 2 && index == 1) {
            sketch.text(row, MemoryText::tr("Pin it, and start from another to compare."), theme().quiet,
                        textFont(12), Qt::AlignHCenter);
        }
    }
}

} // namespace lamella
