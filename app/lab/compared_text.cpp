#include "lab/compare_views.h"
#include "lab/scrolled_canvas.h"

#include "chat/token_tint.h"
#include "widgets/figures.h"
#include "widgets/token_text.h"
#include "widgets/vector_strip.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace lamella {
namespace {

constexpr double comparedLineHeight = 25;

struct ComparedChip {
    QString text;
    QFont font;
    double width = 0;
};

/// One past the last token stands for what would come next.
ComparedChip comparedChipAt(const CompareState& state, std::size_t token) {
    const Tokens& tokens = state.comparison().tokens;
    const bool isMarkup = token == tokens.size() || state.tokenizer().isSpecial(tokens[token]);
    const QString text = token == tokens.size() ? "…" : tokenText(state.tokenizer(), tokens[token]);
    const QFont font = textFont(isMarkup ? 10 : 13);
    return {text, font, textWidth(text, font) + 4};
}

/// The first token of each line, and then the end.
std::vector<std::uint32_t> comparedLineStarts(const CompareState& state, double width) {
    const Tokens& tokens = state.comparison().tokens;
    std::unordered_map<TokenId, double> widths;
    std::vector<std::uint32_t> starts{0};
    double used = 0;
    for (std::uint32_t token = 0; token <= tokens.size(); ++token) {
        double& own = widths[token < tokens.size() ? tokens[token] : UINT32_MAX];
        own = own > 0 ? own : comparedChipAt(state, token).width + 1;
        const bool followsBreak = token > 0 && state.tokenizer().piece(tokens[token - 1]).ends_with('\n');
        // Short lines, such as a template's, run on, so that more of the text is in view.
        if (used > 0 && (used + own > width || (followsBreak && used > width / 3))) {
            starts.push_back(token);
            used = 0;
        }
        used += own;
    }
    starts.push_back(tokens.size() + 1);
    return starts;
}

QString comparedHintAt(const CompareState& state, std::uint32_t position) {
    const ComparedPosition& at = state.comparison().positions[position];
    const auto choice = [&](Side side) {
        return quotedToken(state.tokenizer(), at.likeliest[side].id) + ' ' +
               percentText(at.likeliest[side].probability[side]);
    };
    return LabText::tr("KL %1 at position %2\nA expects %3\nB expects %4")
        .arg(preciseText(at.kl, 3), countText(position), choice(Side::First), choice(Side::Second));
}

/// A token is tinted by the prediction of it, which the position before it made.
void drawComparedChip(Sketch& sketch, QRectF& line, const CompareState& state, std::uint32_t token,
                      double fullKl) {
    const ComparedChip chip = comparedChipAt(state, token);
    const QRectF box = takeLeft(line, std::min(chip.width, line.width()), 1).adjusted(0, 1, 0, -3);
    const bool counts = token > 0 && state.counts(token - 1);
    if (counts) {
        sketch.fill(
            box,
            disagreementShade(fullKl > 0 ? std::sqrt(std::max(0.0, state.countedKl[token - 1] / fullKl)) : 0),
            4);
    }
    sketch.word(box.adjusted(2, 0, 0, 0), chip.text, counts ? theme().text : theme().quiet, chip.font);
    if (token == 0) {
        return;
    }
    const std::uint32_t position = token - 1;
    if (counts && state.comparison().positions[position].differs()) {
        sketch.fill({box.left() + 2, box.bottom() + 1, box.width() - 4, 1.5}, theme().text);
    }
    if (position == state.position) {
        sketch.outline(box, theme().accent, 4, 1.5);
    }
    sketch.spot(box, [&state, box, position](QPointF) {
        return Hint{box, comparedHintAt(state, position), [&state, position] { state.select(position); }};
    });
}

void drawComparedLegend(Sketch& sketch, QRectF row, const CompareState& state, double fullKl) {
    const auto say = [&](const QString& text) {
        takeLeft(row, sketch.text(row, text, theme().quiet, textFont(11)), 6);
    };
    const std::vector<ComparedPosition>& positions = state.comparison().positions;
    for (std::size_t step = 1; step < positions.size(); ++step) {
        if (const std::size_t next = (state.position + step) % positions.size();
            state.counts(next) && positions[next].differs()) {
            takeRight(row,
                      sketch.link(
                          row, LabText::tr("Next difference"), {}, [&state, next] { state.select(next); },
                          Qt::AlignRight),
                      gridUnit);
            break;
        }
    }
    say(LabText::tr("KL 0"));
    const QRectF scale = takeLeft(row, 48, 6).adjusted(0, 4, 0, -4);
    constexpr std::uint32_t shades = 6;
    for (std::uint32_t shade = 0; shade < shades; ++shade) {
        sketch.fill(cellAcross(scale, shades, shade), disagreementShade(shade / (shades - 1.0)));
    }
    say(preciseText(fullKl, 2));
    drawRemark(sketch, row.adjusted(0, 0, -gridUnit, 0), LabText::tr("underlined: their choices differ"));
}

} // namespace

void drawComparedText(Sketch& sketch, QRectF area, const CompareState& state, ScrolledCanvas& canvas) {
    const double fullKl = state.countedKl[state.summary.highestKlAt];
    area = drawLabPanel(sketch, area);
    QRectF heading = takeTop(area, 20, 4);
    if (!state.result->inReply.empty()) {
        const QStringList scopes{LabText::tr("Replies"), LabText::tr("All tokens")};
        QRectF tabs =
            takeRight(heading, textWidth(scopes.join(QString()), textFont(12, QFont::DemiBold)) + 18);
        takeTabs(sketch, tabs, scopes, state.repliesOnly ? 0 : 1,
                 [&state](qsizetype scope) { state.setRepliesOnly(scope == 0); });
    }
    takeHeading(sketch, heading, LabText::tr("Where they disagree about the next token"));
    drawComparedLegend(sketch, takeBottom(area, 16, 3), state, fullKl);
    drawBars(sketch, takeBottom(area, std::clamp(area.height() / 5, 26.0, 60.0), 4),
             {.values = state.countedKl,
              .scale = fullKl > 0 ? fullKl : 1,
              .marked = state.position,
              .pick = state.select,
              .barColor = tintColor(TintKind::Probability),
              .describe = [](std::uint32_t position) { return LabText::tr("KL at %1").arg(position); },
              .zoom = Zoom::Positions});

    const std::vector<std::uint32_t> starts = comparedLineStarts(state, area.width());
    const auto selectedLine = std::ranges::upper_bound(starts, state.position + 1) - starts.begin() - 1;
    const Range lines = canvas.linesIn(sketch, area, starts.size() - 1, comparedLineHeight, selectedLine);
    for (std::uint32_t index = lines.begin; index < lines.end; ++index) {
        QRectF line = takeTop(area, comparedLineHeight);
        for (std::uint32_t token = starts[index]; token < starts[index + 1]; ++token) {
            drawComparedChip(sketch, line, state, token, fullKl);
        }
    }
}

} // namespace lamella
