#include "why/edits/switchboard.h"

#include "analysis/edit_effect.h"
#include "analysis/statistics.h"
#include "base/wording.h"
#include "block/prediction_text.h"
#include "tools/job_strip.h"
#include "tools/time_guess.h"
#include "why/edits/edit_look.h"
#include "widgets/figures.h"
#include "widgets/sketch_parts.h"
#include "widgets/vector_strip.h"

#include <cmath>

namespace lamella {
namespace {

void markEditedCell(Sketch& sketch, const QRectF& cell, const ModelEdit& edit) {
    sketch.fill(cell, editColor());
    const QString factor = edit.factor == 0 ? QObject::tr("off") : QString::number(edit.factor, 'g', 2);
    const QFont font = figureFont(cell.height() < 16 ? 9 : 11, QFont::Bold);
    if (cell.height() >= 8 && textWidth(factor, font) <= cell.width()) {
        sketch.text(cell, factor, theme().panel, font, Qt::AlignHCenter);
    } else {
        sketch.line(cell.bottomLeft(), cell.topRight(), theme().panel, 1.5);
    }
}

} // namespace

Switchboard::Switchboard(Workbench& bench, QWidget* parent)
    : QObject(parent), bench_(bench),
      strip_(new JobStrip(bench.engine, "ablations", tr("Try each"), parent)) {
    connect(&bench.inspector, &Inspector::inspectionChanged, this, &Switchboard::followInspection);
    connect(strip_, &JobStrip::runWanted, this, &Switchboard::tryEach);
    connect(&bench.headRoles, &HeadRoles::changed, this, &Switchboard::changed);
    // The same model may now run on another device, or with other arithmetic.
    connect(&bench.engine, &Engine::opened, this, [this] {
        strip_->cancel();
        trials_.clear();
        emit changed();
    });
    followInspection();
}

void Switchboard::followInspection() {
    const auto& inspection = bench_.inspector.inspection();
    Tokens tokens;
    std::optional<TokenId> written;
    if (inspection) {
        tokens.assign(inspection->tokens.begin(),
                      inspection->tokens.begin() + inspection->trace.position + 1);
        written = inspection->wroteNext ? std::optional(inspection->tokens[tokens.size()]) : std::nullopt;
    }
    if (inspection && inspection->model == model_ && tokens == tokens_ && written == written_) {
        return;
    }
    strip_->cancel();
    trials_.clear();
    tokens_ = std::move(tokens);
    written_ = written;
    model_ = inspection ? inspection->model : nullptr;
    strip_->setRunnable(model_ != nullptr);
    if (model_ && bench_.opener.current()) {
        target_ = predictionOf(*inspection).token.id;
        const ModelSpec& spec = model_->spec;
        strip_->setSummary(
            tr("%1 runs").arg(countText(ablationsIn(0, spec).size() * spec.layers)),
            guessSeconds(*bench_.opener.current(), {.readTokens = ablationWork(tokens_.size(), spec)}));
    } else {
        strip_->setSummary(tr("Select a word of the chat first"));
    }
    emit changed();
}

void Switchboard::tryEach() {
    trials_.clear();
    const auto send = strip_->courier<AblatedLayer>([this](const AblatedLayer& layer) {
        trials_[layer.layer] = layer;
        emit changed();
    });
    const auto work = [send, model = model_, tokens = tokens_, target = target_](JobContext& job) {
        if (job.transcript.model != model) {
            throw Cancelled();
        }
        const auto visit = [&](const AblatedLayer& layer) {
            send(layer);
            job.yield();
        };
        Sequence sequence = forkHolding(job.session, job.unedited, std::span(tokens).first(tokens.size() - 1),
                                        job.yield, job.progress);
        sweepAblations(job.session, std::move(sequence), tokens, target, visit, job.progress);
        return true;
    };
    strip_->run(tr("Trying"), bench_.conversation.transcript(), work, [](const auto&) {});
    emit changed();
}

void Switchboard::draw(Sketch& sketch, QRectF area, const ModelEdit& marked) {
    const ModelSpec& spec = bench_.conversation.shown()->model->spec;
    QRectF legend = takeBottom(area, 16, 4);
    if (hasTrials()) {
        const QFont font = textFont(11);
        for (const auto& [sign, text] :
             {std::pair(-1, tr("less")), std::pair(1, tr("more likely without it"))}) {
            if (sign < 0) {
                const QString target = quotedToken(model_->tokenizer, target_);
                takeLeft(legend, sketch.word(legend.adjusted(0, 0, -200, 0), target, theme().text, font), 10);
            }
            sketch.fill(takeLeft(legend, 10, 4).adjusted(0, 3, 0, -3), signColor(sign), 2);
            takeLeft(legend, sketch.text(legend, text, theme().quiet, font), 10);
        }
    } else {
        sketch.text(legend, tr("Click a cell to switch that part off, or on again."), theme().quiet,
                    textFont(11));
    }
    const QRectF heading = takeTop(area, 16, 15);
    const LayerRows rows = takeLayerRows(sketch, area, spec.layers, marked.layer);
    const auto title = [&](const QRectF& box, const QString& text, const QColor& color) {
        sketch.text({box.left() - 4, heading.top(), box.width() + 8, heading.height()}, text, color,
                    textFont(11, QFont::DemiBold), Qt::AlignHCenter);
        return box;
    };
    const QRectF whole = title(takeRight(area, 30, 6), tr("Layer"), theme().text);
    const QRectF feedForward = title(takeRight(area, 30, 6), tr("FFN"), theme().feedForward);
    drawColumns(sketch, rows, title(area, tr("Heads"), theme().accent), {0, spec.heads}, marked);
    drawColumns(sketch, rows, feedForward, {spec.heads, spec.heads + 1}, marked);
    drawColumns(sketch, rows, whole, {spec.heads + 1, spec.heads + 2}, marked);
}

void Switchboard::drawColumns(Sketch& sketch, const LayerRows& rows, const QRectF& box, Range columns,
                              const ModelEdit& marked) {
    const ModelSpec& spec = bench_.conversation.shown()->model->spec;
    const ModelEdits& edits = bench_.conversation.edits().list();
    const bool showsTrials = bench_.conversation.shown()->model == model_;
    LayerGrid grid{.columns = columns.end - columns.begin};
    std::vector<float> changes;
    std::vector<ModelEdit> parts;
    for (std::uint32_t layer = 0; layer < spec.layers; ++layer) {
        const std::vector<ModelEdit> row = ablationsIn(layer, spec);
        const auto trial = showsTrials ? trials_.find(layer) : trials_.end();
        for (std::uint32_t column = columns.begin; column < columns.end; ++column) {
            parts.push_back(asEdited(row[column], edits));
            changes.push_back(trial == trials_.end() ? 0 : trial->second.changes[column]);
            if (row[column].hasTargetOf(marked)) {
                grid.marked = {layer, column - columns.begin};
            }
        }
    }
    const auto partAt = [parts = std::move(parts), width = grid.columns](const Peak& peak) {
        return parts[std::size_t{peak.row} * width + peak.column];
    };
    grid.values = changes;
    grid.shade = [scale = largestChange()](float change) { return effectShade(change, scale); };
    grid.decorate = [&](const QRectF& cell, const Peak& peak) {
        if (const ModelEdit part = partAt(peak); part.isNeutral()) {
            badgesOf(part).drawIn(sketch, cell, inkOn(grid.shade(peak.value)));
        } else {
            markEditedCell(sketch, cell, part);
        }
    };
    grid.hint = [this, partAt, columns](const Peak& peak) {
        const ModelEdit part = partAt(peak);
        return Hint{.text = hintFor(part, columns.begin + peak.column) + badgesOf(part).hint(),
                    .click = [this, part] { emit clicked(part); }};
    };
    drawLayerGrid(sketch, rows, box, grid);
}

QString Switchboard::hintFor(const ModelEdit& part, std::uint32_t column) const {
    ModelEdit off = part;
    off.factor = 0;
    QString text = part.isNeutral() ? tr("Click for: %1").arg(editText(off))
                                    : tr("%1. Click to restore it.").arg(editText(part));
    if (const auto trial = trials_.find(part.layer);
        trial != trials_.end() && column < trial->second.changes.size()) {
        text += tr("\nWith only this off, %1 goes from %2 to %3.")
                    .arg(quotedToken(model_->tokenizer, target_), percentText(trial->second.before),
                         percentText(trial->second.after(column)));
    }
    return text;
}

HeadBadges Switchboard::badgesOf(const ModelEdit& part) const {
    const Model& model = *bench_.conversation.shown()->model;
    return {part.kind == EditKind::Head ? bench_.headRoles.of(model).get() : nullptr, part.layer, part.unit};
}

float Switchboard::largestChange() const {
    // The heads set the scale: most whole layers would take all of the probability with them.
    float largest = 0.01F;
    for (const auto& entry : trials_) {
        largest = std::max(largest,
                           magnitudePercentile(std::span(entry.second.changes).first(model_->spec.heads), 1));
    }
    return largest;
}

CsvTable Switchboard::table() const {
    const Core::InEnglish english;
    CsvTable table({"edit", "layer", "head", "token", "probability_before", "probability_after"});
    for (const auto& [layer, trial] : trials_) {
        const std::vector<ModelEdit> parts = ablationsIn(layer, model_->spec);
        for (std::uint32_t column = 0; column < parts.size(); ++column) {
            table.add({captionOf(parts[column]), layer,
                       parts[column].kind == EditKind::Head ? std::optional(column) : std::nullopt,
                       model_->tokenizer.displayPiece(target_), trial.before, trial.after(column)});
        }
    }
    return table;
}

} // namespace lamella
