#include "block/step_parts.h"
#include "block/steps.h"

#include "analysis/statistics.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace lamella {
namespace {

/// Up to here a sum's factors are all listed, and past it they are plotted.
constexpr std::size_t fewTerms = 2;
constexpr double factorHeight = 17;

QString ledgerText(const Ledger& ledger, double value) {
    constexpr int mostDecimals = 7;
    return ledger.decimals > mostDecimals || !(std::abs(value) < 1e7)
               ? preciseText(value)
               : QString::number(value, 'f', ledger.decimals);
}

QColor factorColor(const SumFactor& factor) {
    return factor.cell ? tapColor(factor.cell->at.tap) : factor.stored ? theme().quiet : theme().text;
}

QString factorName(const BlockState& state, const SumFactor& factor) {
    const QString name = QString::fromStdString(factor.name);
    return factor.position
               ? QObject::tr("%1 at %2 (%3)")
                     .arg(name, QString::number(*factor.position), state.labelAt(*factor.position))
               : name;
}

/// "q4_k: 0.001302 × 9 − 0.002113".
QString storedText(const StoredWeight& stored) {
    QString text = QObject::tr("%1: integer %2 × scale %3")
                       .arg(QString::fromUtf8(nameOf(stored.type)), QString::number(stored.integer),
                            preciseText(stored.scale));
    if (formatOf(stored.type).hasOffset) {
        text += (stored.offset < 0 ? " − " : " + ") + preciseText(std::abs(stored.offset));
    }
    return text;
}

bool hasInteger(const SumFactor& factor) {
    return factor.stored && isQuantised(factor.stored->type);
}

class ExplanationView {
public:
    ExplanationView(Sketch& sketch, BlockState& state, const Explanation& explanation)
        : sketch_(sketch), state_(state), explanation_(explanation), sum_(explanation.sum) {}

    void draw(QRectF area) {
        const bool isLong = sum_.terms.size() > fewTerms;
        const std::optional<std::uint32_t> picked = state_.cursor().term();
        term_ = picked && *picked < sum_.terms.size() ? *picked : strongest(sum_.terms, 1).front();
        takeLedger(area, explanation_.divisorSum ? *explanation_.divisorSum : sum_, isLong);
        isLong ? drawLongSum(area) : drawShortSum(area);
    }

private:
    std::function<void()> opener(const SumFactor& factor) const {
        if (!factor.cell) {
            return {};
        }
        return [&cursor = state_.cursor(), factor] { cursor.open(*factor.cell, factor.position); };
    }

    void takeFactor(QRectF& area, double height, const QString& sign, const SumFactor& factor) {
        QRectF row = takeTop(area, height);
        const QRectF whole = row.adjusted(-3, 0, 3, 0);
        const QString value = preciseText(factor.value, 5);
        sketch_.text(takeLeft(row, 14), sign, theme().quiet, figureFont(11));
        sketch_.text(takeRight(row, textWidth(value, figureFont(11)), 6), value, theme().text,
                     figureFont(11));
        const double width = sketch_.text(row.adjusted(0, 0, -10, 0), factorName(state_, factor),
                                          factorColor(factor), textFont(12));
        if (factor.cell) {
            sketch_.text(row.adjusted(width + 4, 0, 0, 0), "›", theme().query, textFont(12, QFont::Bold));
            sketch_.spot({whole, QObject::tr("Go to where %1 comes from").arg(factorName(state_, factor)),
                          opener(factor)});
        } else if (factor.stored) {
            sketch_.spot(
                {whole,
                 QObject::tr("A weight, stored as %1").arg(QString::fromUtf8(nameOf(factor.stored->type)))});
        }
        if (hasInteger(factor)) {
            sketch_.text(takeTop(area, 13).adjusted(14, 0, 0, 0), storedText(*factor.stored), theme().quiet,
                         textFont(10));
        }
    }

    void takeTerm(QRectF& area, double height, const QString& sign, std::uint32_t index) {
        takeFactor(area, height, sign, sum_.left.at(index));
        if (!sum_.right.values.empty()) {
            takeFactor(area, height, "×", sum_.right.at(index));
        }
    }

    void drawShortSum(QRectF area) {
        const double height = std::clamp(std::floor(area.height() / 5.6), factorHeight, 24.0);
        for (std::uint32_t index = 0; index < sum_.terms.size(); ++index) {
            takeTerm(area, height, index == 0 ? "" : "+", index);
        }
        if (explanation_.divisorSum) {
            takeFactor(area, height, "÷", {explanation_.divisorName, static_cast<float>(sum_.divisor)});
        }
        const QRectF rule = takeTop(area, 5);
        sketch_.fill({rule.left(), rule.top() + 2, rule.width(), 1}, theme().neutral);
        takeFactor(area, height, "=", {sum_.name, sum_.total});
    }

    void drawLongSum(QRectF area) {
        const bool isPlain = sum_.right.values.empty();
        QRectF foot = takeBottom(
            area, (isPlain ? 1 : 2) * factorHeight + (hasInteger(sum_.left.at(term_)) ? 13 : 0), 2);
        takeTerm(foot, factorHeight, "", term_);
        VectorStrip strip{.marked = term_, .pick = [&cursor = state_.cursor()](std::uint32_t index) {
                              cursor.pickTerm(index);
                          }};
        takeTop(area, 2);
        for (const Operand* side : {&sum_.left, &sum_.right}) {
            if (!isPlain) {
                QRectF row = takeTop(area, area.height() < 60 ? 10 : 14, 4);
                const SumFactor factor = side->at(term_);
                strip.name = QString::fromStdString(side->symbol);
                strip.values = side->values;
                sketch_.text(takeLeft(row, 18), strip.name, factorColor(factor), figureFont(11));
                drawStrip(sketch_, row, strip,
                          factor.cell ? blend(theme().card, factorColor(factor), 0.7) : theme().line);
            }
        }
        sketch_.text(takeLeft(area, 18), isPlain ? "+" : "×", theme().quiet, figureFont(11));
        strip.name = QObject::tr("term");
        strip.values = sum_.terms;
        strip.scale = magnitudePercentile(sum_.terms, 1);
        drawBars(sketch_, area.adjusted(1, -3, -1, 2), strip);
    }

    /// Takes its width from the right of `room`.
    void takeLedger(QRectF& room, const ExplainedSum& sum, bool picksTerms) {
        constexpr double lineHeight = 15;
        const QFont font = figureFont(11);
        const int fixedLines = sum.biasName.empty() ? 3 : 4;
        const int fitting = static_cast<int>((room.height() - 5) / lineHeight) - fixedLines;
        const Ledger ledger =
            ledgerOf(sum, std::max(fitting, 2), picksTerms ? std::optional(term_) : std::nullopt);
        const bool isPlain = sum.right.values.empty();
        const QString equals = sum.divisor == 1 ? " =" : " /" + QString::number(sum.divisor, 'g', 5) + " =";

        // Columns of the lines' text, each as wide as its widest.
        std::vector<QStringList> lines;
        std::array<double, 6> widths{};
        for (const double value : {ledger.total, ledger.others, ledger.bias, ledger.rounding}) {
            widths.back() = std::max(widths.back(), textWidth(ledgerText(ledger, value), font));
        }
        for (const Ledger::Line& line : ledger.lines) {
            const QStringList& cells = lines.emplace_back(
                isPlain ? QStringList{QString::fromStdString(sum.left.at(line.index).name), "", "", "", "",
                                      ledgerText(ledger, line.value)}
                        : QStringList{QString("[%1]").arg(line.index),
                                      " " + preciseText(sum.left.values[line.index], 3), " ×",
                                      " " + preciseText(sum.right.values[line.index], 3), equals,
                                      ledgerText(ledger, line.value)});
            for (std::size_t column = 0; column < widths.size(); ++column) {
                widths[column] = std::max(widths[column], textWidth(cells[column], font));
            }
        }
        widths.back() += gridUnit;
        QRectF area =
            takeRight(room, std::max(std::accumulate(widths.begin(), widths.end(), 0.0), 200.0), 18);
        const double height =
            std::min(20.0, std::floor((area.height() - 5) / static_cast<double>(lines.size() + fixedLines)));

        for (std::size_t place = 0; place < lines.size(); ++place) {
            const std::uint32_t index = ledger.lines[place].index;
            const SumFactor left = sum.left.at(index);
            const SumFactor right = isPlain ? left : sum.right.at(index);
            QRectF row = takeTop(area, height);
            markTableRow(sketch_, row, picksTerms && index == term_,
                         picksTerms ? [&cursor = state_.cursor(), index] { cursor.pickTerm(index); }
                                    : opener(right),
                         factorName(state_, left) + (isPlain ? "" : " × " + factorName(state_, right)));
            const std::array colors{isPlain ? factorColor(left) : theme().quiet,
                                    factorColor(left),
                                    theme().quiet,
                                    factorColor(right),
                                    theme().quiet,
                                    theme().text};
            for (std::size_t column = widths.size(); column-- > 0;) {
                if (!lines[place][column].isEmpty()) {
                    sketch_.text(takeRight(row, widths[column]), lines[place][column], colors[column], font,
                                 Qt::AlignRight);
                }
            }
        }
        const auto takeLine = [&](const QString& name, double value, const QColor& color,
                                  QFont::Weight weight) {
            QRectF row = takeTop(area, height);
            sketch_.text(takeRight(row, widths.back()), ledgerText(ledger, value), color,
                         figureFont(11, weight), Qt::AlignRight);
            sketch_.text(row, name, color, textFont(11, weight), Qt::AlignRight);
            return row;
        };
        if (ledger.otherCount > 0) {
            takeLine(ledger.otherCount == 1 ? QObject::tr("1 other term")
                                            : QObject::tr("%1 other terms").arg(ledger.otherCount),
                     ledger.others, theme().quiet, QFont::Normal);
        }
        if (!sum.biasName.empty()) {
            takeLine(QString::fromStdString(sum.biasName), ledger.bias, theme().quiet, QFont::Normal);
        }
        if (ledger.rounding != 0) {
            sketch_.spot({takeLine(QObject::tr("rounding"), ledger.rounding, theme().quiet, QFont::Normal),
                          QObject::tr("The device’s narrow formats and order of summing leave %1.\nThe rest "
                                      "is the last place of the lines above.")
                              .arg(preciseText(sum.rounding(), 2))});
        }
        const QRectF rule = takeTop(area, 5);
        sketch_.fill({rule.left(), rule.top() + 2, rule.width(), 1}, theme().neutral);
        takeLine(QString::fromStdString(sum.name), ledger.total, theme().text, QFont::DemiBold);
    }

    Sketch& sketch_;
    BlockState& state_;
    const Explanation& explanation_;
    const ExplainedSum& sum_;
    std::uint32_t term_ = 0;
};

} // namespace

StepCard explanationCard(BlockState& state) {
    const TraceCell cell = state.cursor().cell();
    return {QObject::tr("Explain this number: %1").arg(preciseText(state.rowAt(cell.at.tap)[cell.column])),
            [&state, cell](Sketch& sketch, QRectF area) {
                const auto explanation = explanationOf(state, cell, Workings::Topic::Explanation);
                if (!explanation) {
                    drawWaiting(sketch, area, state, Workings::Topic::Explanation,
                                QObject::tr("Reading the cache…"));
                } else if (explanation->isMasked) {
                    drawMessage(sketch, area,
                                QObject::tr("This position lies outside the sliding window, or an edit hides "
                                            "it, so it gets no weight."));
                } else {
                    ExplanationView(sketch, state, *explanation).draw(area);
                }
                return cellText(cell);
            }};
}

} // namespace lamella
