#include "why/edits/prediction_card.h"

#include "why/edits/edit_look.h"
#include "widgets/card.h"
#include "widgets/figures.h"
#include "widgets/sketch_parts.h"
#include "widgets/vector_strip.h"

#include <algorithm>
#include <cmath>

namespace lamella {
namespace {

const std::string predictionTopic = "edits: prediction";
constexpr std::size_t comparedTokenCount = 50;

std::optional<PredictionShift> shiftOfInspection(JobContext& job, const Inspection& inspection,
                                                 JobPace pace) {
    const Trace& trace = inspection.trace;
    const std::span<const float> after = trace.at(Tap::Logits).values;
    if (inspection.model != job.transcript.model) {
        throw Cancelled();
    }
    if (inspection.edits.empty()) {
        return shiftOf(after, after, comparedTokenCount);
    }
    if (pace == JobPace::Urgent && sharedLength(job.unedited.tokens(), inspection.tokens) < trace.position) {
        return std::nullopt;
    }
    Sequence fork = forkHolding(job.session, job.unedited, std::span(inspection.tokens).first(trace.position),
                                job.yield, job.progress);
    return shiftOf(job.session.decode(fork, trace.token, job.progress), after, comparedTokenCount);
}

/// It grows from the side of `box` that faces the tokens, with its figure at its tip.
void drawChanceBar(Sketch& sketch, QRectF box, float chance, float largest, const QColor& color,
                   bool isLeft) {
    const double length = std::max(2.0, (box.width() - 48) * reachOf(chance, largest));
    const QRectF bar = isLeft ? takeRight(box, length, 6) : takeLeft(box, length, 6);
    sketch.fill({bar.left(), std::round(bar.center().y()) - 6, bar.width(), 12}, color, 3);
    sketch.text(box, percentText(chance), theme().text, figureFont(),
                isLeft ? Qt::AlignRight : Qt::AlignLeft);
}

} // namespace

PredictionCard::PredictionCard(Workbench& bench)
    : Canvas("editedPrediction", [this](Sketch& sketch, QRectF area) { draw(sketch, area); }), bench_(bench) {
    setAccessibleName(tr("The next token, before and after"));
    connect(&bench.inspector, &Inspector::inspectionChanged, this, [this] { compare(JobPace::Urgent); });
    connect(&bench.conversation.edits(), &ActiveEdits::changed, this, &Canvas::invalidate);
    connect(&bench.engine, &Engine::progressed, this, [this](Request request, const Activity& activity) {
        if (request == request_) {
            message_ = tr("Reading the chat without the edits: %1 of %2 tokens")
                           .arg(countText(activity.done), countText(activity.total));
            invalidate();
        }
    });
    connect(&bench.engine, &Engine::failed, this, [this](Request request, const QString& error) {
        if (request == request_) {
            request_ = 0;
            shown_.reset();
            message_ = error;
            invalidate();
        }
    });
}

void PredictionCard::showEvent(QShowEvent* /*event*/) {
    compare(JobPace::Urgent);
}

void PredictionCard::compare(JobPace pace) {
    const std::shared_ptr<const Inspection> inspection = bench_.inspector.inspection();
    message_.clear();
    if (!inspection || !isVisible() || pace == JobPace::Long) {
        shown_.reset();
        invalidate();
    }
    if (!inspection || !isVisible()) {
        bench_.engine.cancel(predictionTopic);
        request_ = 0;
        return;
    }
    const auto work = [=](JobContext& job) { return shiftOfInspection(job, *inspection, pace); };
    const auto take = [=, this](const std::shared_ptr<const std::optional<PredictionShift>>& shift) {
        request_ = 0;
        if (!*shift) {
            compare(JobPace::Long);
            return;
        }
        shown_ = {inspection->model, inspection->trace.position, inspection->trace.token,
                  !inspection->edits.empty(), **shift};
        invalidate();
    };
    request_ =
        bench_.engine.compute(predictionTopic, pace, bench_.conversation.transcript(), this, work, take);
}

void PredictionCard::draw(Sketch& sketch, QRectF area) const {
    paintCard(sketch.painter, area);
    area.adjust(16, 8, -16, -10);
    const QString title = tr("The next token");
    if (!shown_) {
        takeTitle(sketch, area, title, {}, {}, 0);
        drawMessage(sketch, area,
                    !message_.isEmpty() ? message_
                    : bench_.selection.token()
                        ? tr("Working it out…")
                        : tr("Click a word in the chat to see what an edit does to it."));
        return;
    }
    const QString read = quotedToken(shown_->model->tokenizer, shown_->token).left(28);
    takeTitle(sketch, area, title, tr("after token %1 %2").arg(shown_->position).arg(read), verdict(), 0);
    const PredictionShift& shift = shown_->shift;
    if (shown_->isEdited) {
        const QRectF foot = takeBottom(area, 16, 4);
        sketch.text(foot,
                    tr("Entropy %1 → %2 bits   ·   KL divergence %3 nats")
                        .arg(figureText(shift.entropyBitsBefore, 2), figureText(shift.entropyBitsAfter, 2),
                             figureText(std::max(shift.divergence, 0.0))),
                    theme().quiet, textFont(11), Qt::AlignHCenter);
        sketch.spot(
            {foot, tr("Entropy is how spread out a prediction is. The KL divergence is how far the edits "
                      "moved it, over the whole vocabulary: 0 is not at all.")});
    }
    drawRows(sketch, area);
}

QString PredictionCard::verdict() const {
    if (bench_.inspector.isWaiting() && bench_.inspector.inspection() &&
        bench_.inspector.inspection()->edits != bench_.conversation.edits().list()) {
        return tr("The model is reading the chat again, with the new edits…");
    }
    if (!shown_->isEdited) {
        return tr("Nothing is edited yet. Change a part of the model, and see here what that does.");
    }
    const auto story = [&](const PredictionShift::Row& row) {
        return std::array{quotedToken(shown_->model->tokenizer, row.id).left(28), percentText(row.before),
                          percentText(row.after)};
    };
    const auto winner = story(shown_->shift.likeliestAfter);
    const auto former = story(shown_->shift.likeliestBefore);
    if (shown_->shift.likeliestAfter.id == shown_->shift.likeliestBefore.id) {
        return tr("%1 still wins, with %3 where it had %2.").arg(winner[0], winner[1], winner[2]);
    }
    return tr("%1 now wins, with %2. %3 falls from %4 to %5.")
        .arg(winner[0], winner[2], former[0], former[1], former[2]);
}

void PredictionCard::drawRows(Sketch& sketch, QRectF area) const {
    const PredictionShift& shift = shown_->shift;
    const double side = std::floor((area.width() - 120) / 2);
    const auto split = [side](QRectF row) {
        const QRectF left = takeLeft(row, side, 6);
        const QRectF right = takeRight(row, side, 6);
        return std::array{left, row, right};
    };
    const auto heading = split(takeTop(area, 20, 2));
    const QFont bold = textFont(12, QFont::DemiBold);
    sketch.text(heading[0], tr("Without edits"), theme().text, bold, Qt::AlignRight);
    sketch.text(heading[2], tr("With edits"), shown_->isEdited ? editColor() : theme().quiet, bold);
    const float largest = std::max(shift.likeliestBefore.before, shift.likeliestAfter.after);
    const TableRows rows =
        tableRowsIn(area, std::min<std::size_t>(shift.rows.size(), std::max(area.height() / 22, 1.0)));
    for (const PredictionShift::Row& row : std::span(shift.rows).first(rows.count)) {
        const auto boxes = split(takeTop(area, rows.height));
        const bool wins = row.id == shift.likeliestAfter.id;
        sketch.word(boxes[1], tokenLabel(shown_->model->tokenizer, row.id), theme().text,
                    textFont(13, wins ? QFont::DemiBold : QFont::Normal), Qt::AlignHCenter);
        drawChanceBar(sketch, boxes[0], row.before, largest, theme().neutral, true);
        if (shown_->isEdited) {
            drawChanceBar(sketch, boxes[2], row.after, largest, editColor(), false);
        }
    }
}

CsvTable PredictionCard::table() const {
    CsvTable table({"position", "id", "token", "probability_before", "probability_after"});
    for (const PredictionShift::Row& row :
         shown_ ? shown_->shift.rows : std::vector<PredictionShift::Row>()) {
        table.add(
            {shown_->position, row.id, shown_->model->tokenizer.displayPiece(row.id), row.before, row.after});
    }
    return table;
}

} // namespace lamella
