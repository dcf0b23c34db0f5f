#include "lab/compare_views.h"

#include "chat/token_tint.h"
#include "lab/scrolled_canvas.h"
#include "widgets/figures.h"
#include "widgets/token_text.h"

#include <algorithm>

namespace lamella {
namespace {

QString letterOf(Side side) {
    return side == Side::First ? "A" : "B";
}

QColor colorOf(Side side) {
    return side == Side::First ? theme().accent : theme().neutral;
}

LabFigure firstDifferenceFigure(const CompareState& state) {
    const QString hint =
        LabText::tr("The first place where A and B find different tokens likeliest. From here "
                    "their greedy answers part.");
    const auto position = state.summary.firstDifference;
    if (!position) {
        return {LabText::tr("None"), LabText::tr("first differing choice"), hint};
    }
    const BySide<ComparedPosition::Choice>& best = state.comparison().positions[*position].likeliest;
    return {tokenLabel(state.tokenizer(), best.first.id) + " | " +
                tokenLabel(state.tokenizer(), best.second.id),
            LabText::tr("first differing choice, at %1").arg(countText(*position)), hint,
            [&state, position] { state.select(*position); }};
}

void drawContinuations(Sketch& sketch, QRectF box, const CompareState& state) {
    sketch.fill(box.adjusted(-6, 0, 6, 2), theme().card, 6);
    box.adjust(0, 3, 0, 0);
    if (!state.look) {
        if (state.isLooking) {
            drawMessage(sketch, box, LabText::tr("Each model is going on from here…"));
        } else {
            sketch.link(box, LabText::tr("Let each go on from here"), {}, state.lookCloser, Qt::AlignHCenter);
        }
        return;
    }
    for (const Side side : bothSides) {
        QRectF row = takeTop(box, 19);
        const QString text =
            visibleText(QString::fromStdString(state.tokenizer().decode(state.look->continuation[side])));
        sketch.spot(
            {row,
             LabText::tr("With its likeliest token each time, %1 goes on:\n%2").arg(letterOf(side), text)});
        sketch.text(takeLeft(row, 62), LabText::tr("%1 goes on").arg(letterOf(side)), theme().quiet,
                    textFont(11));
        sketch.word(row, text.trimmed(), theme().text, textFont(12));
    }
}

} // namespace

QColor disagreementShade(double amount) {
    return blend(theme().card, tintColor(TintKind::Probability), std::clamp(amount, 0.0, 1.0));
}

void drawCompareFigures(Sketch& sketch, QRectF area, const CompareState& state) {
    const ComparisonSummary& summary = state.summary;
    const auto& perplexity = summary.perplexity;
    drawLabFigures(
        sketch, area,
        {{preciseText(summary.meanKl, 3), LabText::tr("mean KL, nats a token"),
          LabText::tr("KL = Σ pA · log(pA / pB), over the whole vocabulary. It is 0 only where the two give "
                      "every token the same probability. Click for the highest."),
          [&state] { state.select(state.summary.highestKlAt); }},
         {percentText(summary.agreement),
          LabText::tr("same choice, of %1 tokens").arg(countText(summary.positions)),
          LabText::tr("How often both find the same token likeliest.")},
         firstDifferenceFigure(state),
         {perplexity ? figureText(perplexity->first) + " | " + figureText(perplexity->second) : "–",
          LabText::tr("perplexity of A and of B"),
          LabText::tr("How surprised each is by this text: as if it chose among this many tokens each time. "
                      "Text that A wrote itself favours A.")}});
}

void drawComparedChoices(Sketch& sketch, QRectF area, const CompareState& state) {
    const Comparison& comparison = state.comparison();
    const ComparedPosition& at = comparison.positions[state.position];
    area = drawLabPanel(sketch, area);
    QRectF heading = takeTop(area, 20, 2);
    const QString remark =
        LabText::tr("position %1 · KL %2").arg(countText(state.position), preciseText(at.kl, 3));
    drawRemark(sketch, takeRight(heading, textWidth(remark, textFont(11)), gridUnit), remark);
    sketch.word(
        heading,
        LabText::tr("After %1").arg(quotedToken(state.tokenizer(), comparison.tokens[state.position])),
        theme().text, textFont(12, QFont::DemiBold));
    drawContinuations(sketch, takeBottom(area, 42, 6), state);

    const double nameWidth = std::floor(area.width() * 0.26);
    const double columnWidth = std::floor((area.width() - nameWidth) / 2);
    QRectF names = takeTop(area, 16);
    takeLeft(names, nameWidth);
    for (const Side side : bothSides) {
        sketch.text(takeLeft(names, columnWidth).adjusted(gridUnit, 0, 0, 0),
                    LabText::tr("%1 expects").arg(letterOf(side)), theme().quiet, textFont(11));
    }
    const TableRows rows = tableRowsIn(area, at.choices.size());
    for (const ComparedPosition::Choice& choice : std::span(at.choices).first(rows.count)) {
        QRectF row = takeTop(area, rows.height);
        const bool cameNext = at.nextLogProbability && comparison.tokens[state.position + 1] == choice.id;
        markTableRow(sketch, row, cameNext, {},
                     LabText::tr("%1: A %2, B %3")
                             .arg(quotedToken(state.tokenizer(), choice.id),
                                  preciseText(choice.probability.first),
                                  preciseText(choice.probability.second)) +
                         (cameNext ? LabText::tr("\nThis one comes next in the text.") : QString()));
        sketch.word(takeLeft(row, nameWidth), tokenLabel(state.tokenizer(), choice.id), theme().text,
                    textFont(12, cameNext ? QFont::DemiBold : QFont::Normal));
        for (const Side side : bothSides) {
            QRectF cell = takeLeft(row, columnWidth).adjusted(gridUnit, 0, 0, 0);
            const bool isBest = at.likeliest[side].id == choice.id;
            sketch.text(takeLeft(cell, 38, 6), percentText(choice.probability[side]),
                        isBest ? theme().text : theme().quiet,
                        figureFont(11, isBest ? QFont::DemiBold : QFont::Normal), Qt::AlignRight);
            drawShareBar(sketch, cell, choice.probability[side], colorOf(side));
        }
    }
}

void drawComparedSettings(Sketch& sketch, QRectF area, const CompareState& state, ScrolledCanvas& canvas) {
    constexpr double lineHeight = 19;
    const CompareResult& result = *state.result;
    const auto differing = std::ranges::count_if(result.settings, &ComparedSetting::differs);
    area = drawLabPanel(sketch, area);
    takeHeading(sketch, area, LabText::tr("Configuration"),
                differing == 0   ? LabText::tr("the same in every line")
                : differing == 1 ? LabText::tr("1 line differs")
                                 : LabText::tr("%1 lines differ").arg(differing));
    const auto drawLine = [&](QRectF row, const ComparedSetting& line, const QColor& color,
                              const QFont& font) {
        const BySide<QString> value{visibleText(QString::fromStdString(line.value.first)),
                                    visibleText(QString::fromStdString(line.value.second))};
        sketch.spot({row, QString("A: %1\nB: %2").arg(value.first, value.second)});
        sketch.text(takeLeft(row, 96), QString::fromStdString(line.name), color, textFont(11));
        sketch.word(takeLeft(row, row.width() / 2 - 3, 6), value.first, color, font);
        sketch.word(row, value.second, color, font);
    };
    drawLine(takeTop(area, lineHeight, 2),
             {"", {"A · " + result.setups.first.model->name, "B · " + result.setups.second.model->name}},
             theme().text, textFont(11, QFont::DemiBold));
    const Range lines = canvas.linesIn(sketch, area, result.settings.size(), lineHeight);
    for (std::uint32_t line = lines.begin; line < lines.end; ++line) {
        const ComparedSetting& setting = result.settings[line];
        const QRectF row = takeTop(area, lineHeight);
        if (setting.differs()) {
            sketch.fill(row.adjusted(-5, 1, 0, -1), disagreementShade(0.35), 4);
        }
        drawLine(row, setting, setting.differs() ? theme().text : theme().quiet,
                 textFont(11, setting.differs() ? QFont::DemiBold : QFont::Normal));
    }
}

} // namespace lamella
