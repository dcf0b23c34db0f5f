#include "lab/best_of_views.h"

#include "lab/scrolled_canvas.h"
#include "widgets/figures.h"
#include "widgets/token_text.h"
#include "widgets/vector_strip.h"

#include <algorithm>
#include <cmath>

namespace lamella {
namespace {

QString answerFacts(const BestOfState& state, std::uint32_t answer) {
    const SampledAnswer& shown = state.answers()[answer];
    QStringList facts{shown.tokens.size() == 1
                          ? LabText::tr("1 token")
                          : LabText::tr("%1 tokens").arg(countText(shown.tokens.size()))};
    if (shown.isCutOff()) {
        facts << LabText::tr("cut off");
    }
    if (const std::uint32_t copies = state.copiesOf(answer); copies > 1) {
        facts << LabText::tr("drawn %1 times").arg(copies);
    }
    return facts.join(" · ");
}

void drawPickButton(Sketch& sketch, const QRectF& room, BestOfState& state, std::uint32_t answer) {
    const std::vector<std::uint32_t>& picks = state.judging().picks;
    const std::uint32_t place = std::ranges::find(picks, answer) - picks.begin();
    const bool isPicked = place < picks.size();
    const QRectF box(room.right() - 84, room.center().y() - 12, 84, 24);
    sketch.fill(box, isPicked ? theme().accent : theme().card, 6);
    if (!isPicked) {
        sketch.outline(box, theme().line, 6);
    }
    sketch.text(box, isPicked ? placeName(place + 1) : LabText::tr("Pick as %1").arg(placeName(place + 1)),
                isPicked ? theme().panel : theme().text, textFont(12, QFont::Medium), Qt::AlignHCenter);
    sketch.spot({box, isPicked ? LabText::tr("Take it out of your ranking") : QString(),
                 [&state, answer] { state.togglePick(answer); }});
}

void drawAnswerScore(Sketch& sketch, QRectF room, const AnswerRanking& ranking, std::uint32_t answer) {
    const auto [lowest, highest] = std::ranges::minmax(ranking.scores);
    const double score = ranking.scores[answer];
    const bool wins = answer == ranking.winner;
    sketch.text(takeTop(room, 18), QString::number(score, 'f', 2), theme().text,
                figureFont(12, wins ? QFont::Bold : QFont::Normal), Qt::AlignRight);
    drawSignedBar(sketch, room.adjusted(0, 3, 0, -3), score, lowest, highest);
}

void drawAnswerRow(Sketch& sketch, const QRectF& box, BestOfState& state, std::uint32_t answer) {
    markTableRow(sketch, box.adjusted(0, 1, 0, -1), answer == state.selected(),
                 [&state, answer] { state.select(answer); });
    QRectF row(box.left(), std::round(box.center().y()) - 16, box.width(), 32);
    drawAnswerMark(sketch, takeLeft(row, 24, gridUnit).center(), 11, state, answer);
    const AnswerRanking* ranking = state.rankingOf(state.judge());
    if (state.isWriting()) {
        const QRectF track = takeRight(row, 84, 12);
        drawShareBar(sketch, track, 1, theme().line);
        const SampledAnswer& written = state.answers()[answer];
        drawShareBar(
            sketch, track,
            written.stopReason ? 1 : static_cast<double>(written.tokens.size()) / state.settings().maxTokens,
            written.stopReason ? theme().neutral : theme().accent);
    } else if (state.judge() == Judge::Hand) {
        drawPickButton(sketch, takeRight(row, 84, 12), state, answer);
    } else if (ranking != nullptr) {
        drawAnswerScore(sketch, takeRight(row, 84, 12), *ranking, answer);
    }
    sketch.word(takeTop(row, 18), answerOpening(state, answer), theme().text, textFont(13));
    if (ranking != nullptr && answer == ranking->winner) {
        takeLeft(row, sketch.text(row, LabText::tr("Winner"), theme().accent, textFont(11, QFont::DemiBold)),
                 6);
    }
    sketch.text(row, answerFacts(state, answer), theme().quiet, textFont(11));
}

struct AnswerChip {
    QString text;
    QFont font;
    double width = 0;
};

/// The chips of each line, as ranges of `chips`.
std::vector<Range> answerLines(const std::vector<AnswerChip>& chips, double width) {
    std::vector<Range> lines;
    double used = 0;
    for (std::uint32_t index = 0; index < chips.size(); ++index) {
        if (lines.empty() || used + chips[index].width > width) {
            lines.push_back({index, index});
            used = 0;
        }
        used += chips[index].width + 1;
        ++lines.back().end;
    }
    return lines;
}

QString answerTokenHint(const BestOfState& state, const SampledAnswer& answer, std::uint32_t token) {
    QString hint = LabText::tr("%1 had %2: log p = %3")
                       .arg(quotedToken(state.model().tokenizer, answer.tokens[token]),
                            percentText(std::exp(answer.logProbabilities[token])),
                            figureText(answer.logProbabilities[token]));
    if (!answer.logRatios.empty()) {
        hint += "\nlog(p / ref) = " + signedText(answer.logRatios[token], 3);
    }
    return hint;
}

} // namespace

void drawAnswerList(Sketch& sketch, QRectF area, BestOfState& state, ScrolledCanvas& canvas) {
    area = drawLabPanel(sketch, area);
    const std::vector<std::uint32_t> listed = state.listed();
    const std::size_t count = state.answers().size();
    takeHeading(sketch, area,
                state.isWriting()        ? LabText::tr("%1 answers, written side by side").arg(count)
                : listed.size() == count ? LabText::tr("%1 answers, all different").arg(count)
                : listed.size() == 1     ? LabText::tr("%1 answers, all the same").arg(count)
                                     : LabText::tr("%1 answers, %2 different").arg(count).arg(listed.size()),
                LabText::tr("%1 prompt tokens, read once").arg(countText(state.prompt().size())));
    takeSentences(sketch, area,
                  listed.size() == 1 && !state.isWriting()
                      ? LabText::tr("There is nothing to choose between. Raise the temperature.")
                      : wordsFor(state.judge()).bias);
    area.adjust(0, -4, 0, 4);
    constexpr double lowestRow = 34;
    const double rows =
        std::clamp<double>(listed.size(), 1, std::max(1.0, std::floor(area.height() / lowestRow)));
    const double height = std::min(std::floor(area.height() / rows), 46.0);
    const Range shown = canvas.linesIn(sketch, area.adjusted(0, 0, 3, 0), listed.size(), height,
                                       std::ranges::find(listed, state.selected()) - listed.begin());
    for (std::uint32_t line = shown.begin; line < shown.end; ++line) {
        drawAnswerRow(sketch, takeTop(area, height), state, listed[line]);
    }
}

void drawSelectedAnswer(Sketch& sketch, QRectF area, const BestOfState& state, ScrolledCanvas& canvas,
                        const std::function<void()>& openInChat) {
    area = drawLabPanel(sketch, area);
    const SampledAnswer& answer = state.answers()[state.selected()];
    const bool showsReward = state.judge() == Judge::Reward && !answer.logRatios.empty();
    QRectF heading = takeTop(area, 20, 4);
    if (!state.isWriting() && state.model().chatTemplate) {
        takeRight(heading,
                  sketch.link(heading, LabText::tr("Open as a chat"),
                              LabText::tr("To inspect its tokens on the other pages"), openInChat,
                              Qt::AlignRight),
                  12);
    }
    takeHeading(sketch, heading, LabText::tr("Answer %1").arg(answerName(state.selected())),
                showsReward ? LabText::tr("orange: likelier than in the reference; blue: less")
                            : LabText::tr("the bluer a token, the less likely it was"));

    const Tokenizer& tokenizer = state.model().tokenizer;
    std::vector<AnswerChip> chips;
    for (const TokenId id : answer.tokens) {
        const QString text = tokenText(tokenizer, id);
        const QFont font = textFont(tokenizer.isSpecial(id) ? 10 : 13);
        chips.push_back({text, font, std::min(textWidth(text, font) + 4, area.width())});
    }
    // A factor of about 3,000: one scale for every answer, so that their tints can be compared.
    constexpr double fullTint = 8;
    constexpr double lineHeight = 24;
    const std::vector<double>& logs = showsReward ? answer.logRatios : answer.logProbabilities;
    const std::vector<Range> lines = answerLines(chips, area.width());
    area.adjust(0, 0, 0, 4);
    const Range shown = canvas.linesIn(sketch, area, lines.size(), lineHeight,
                                       state.isWriting() && !lines.empty() ? lines.size() - 1 : 0);
    for (std::uint32_t line = shown.begin; line < shown.end; ++line) {
        QRectF row = takeTop(area, lineHeight);
        for (std::uint32_t token = lines[line].begin; token < lines[line].end; ++token) {
            const QRectF box = takeLeft(row, chips[token].width, 1).adjusted(0, 1, 0, -2);
            sketch.fill(
                box,
                blend(theme().card, signColor(logs[token]), 0.6 * std::abs(reachOf(logs[token], fullTint))),
                4);
            sketch.word(box.adjusted(2, 0, 0, 0), chips[token].text, theme().text, chips[token].font);
            sketch.spot({box, answerTokenHint(state, answer, token)});
        }
    }
}

} // namespace lamella
