#include "library/entry_captions.h"

#include "hub/hub.h"
#include "shell/theme.h"
#include "widgets/figures.h"
#include "widgets/token_text.h"

#include <array>

namespace lamella {

QString roundParametersText(std::uint64_t parameters) {
    const auto count = static_cast<double>(parameters);
    if (count >= 999.5e6) {
        return QString::number(count / 1e9, 'f', 1) + 'B';
    }
    return count >= 1e6 ? QString::number(count / 1e6, 'f', count < 10e6 ? 1 : 0) + 'M'
                        : countText(parameters);
}

QString titleOf(const LibraryEntry& entry) {
    return entry.recommendation != nullptr ? QString::fromStdString(entry.recommendation->title)
                                           : visibleText(shortTitleOf(entry.model));
}

QString sourceOf(const LibraryEntry& entry) {
    const LocalModel& model = entry.model;
    if (findSample(model.name) != nullptr) {
        return Library::tr("Comes with Lamella");
    }
    if (model.store == ModelStore::None) {
        return visibleText(QString::fromStdString(model.path.parent_path().string()));
    }
    const QString store = QString::fromStdString(std::string(nameOf(model.store)));
    const QString publisher = visibleText(QString::fromStdString(model.title).section('/', 0, -2));
    return publisher.isEmpty() ? store : store + " · " + publisher;
}

QString factsOf(const LibraryEntry& entry) {
    const LocalModel& model = entry.model;
    QStringList facts;
    if (!model.format.empty()) {
        facts << roundParametersText(model.parameters) << QString::fromStdString(model.format);
    }
    if (model.bytes != 0) {
        facts << bytesText(model.bytes);
    }
    return facts.join(" · ");
}

QString captionOf(EntryAction action) {
    const std::array captions{Library::tr("Download"), Library::tr("Cancel"), Library::tr("Resume"),
                              Library::tr("Retry"),    Library::tr("Open"),   Library::tr("In use")};
    return captions.at(static_cast<std::size_t>(action));
}

QString verdictOf(const MachineFit& fit) {
    const std::array verdicts{Library::tr("Fits the GPU"), Library::tr("Fits GPU + CPU"),
                              Library::tr("Fits in RAM"), Library::tr("Does not fit")};
    return fit.isCramped ? Library::tr("Barely fits") : verdicts.at(static_cast<std::size_t>(fit.kind));
}

QString explanationOf(const MachineFit& fit, const ModelSpec& spec) {
    if (fit.kind == MachineFit::Kind::TooLarge) {
        return QString::fromStdString(fit.problem);
    }
    const QString need =
        (fit.context < spec.trainedContext ? Library::tr("%1 with %2 tokens, the longest context that fits.")
                                           : Library::tr("%1 with its full context of %2 tokens."))
            .arg(bytesText(fit.bytes), countText(fit.context));
    if (fit.kind == MachineFit::Kind::Split) {
        return Library::tr("Fits with %1 of its %2 layers on the GPU: %3")
            .arg(countText(fit.gpuLayers), countText(spec.layers), need);
    }
    return Library::tr("%1: %2").arg(verdictOf(fit), need);
}

QColor colorOf(const MachineFit& fit) {
    return fit.kind == MachineFit::Kind::TooLarge ? theme().key
           : fit.isCramped                        ? theme().accent
                                                  : theme().value;
}

} // namespace lamella
