#include "library/library.h"

#include "hub/names.h"
#include "library/entry_captions.h"
#include "shell/model_opener.h"

#include <algorithm>

namespace lamella {
namespace {

const RecommendedModel* recommendationNamed(const std::string& name) {
    const auto found = std::ranges::find(recommendedModels(), name, &RecommendedModel::hubId);
    return found == recommendedModels().end() ? nullptr : &*found;
}

bool hasEntryNamed(const std::vector<LibraryEntry>& entries, const std::string& name) {
    return std::ranges::any_of(entries, [&](const LibraryEntry& entry) { return entry.model.name == name; });
}

LibraryEntry absentEntry(const std::string& hubId) {
    LibraryEntry entry{{.name = hubId, .title = hubId, .store = ModelStore::HuggingFace},
                       recommendationNamed(hubId)};
    if (entry.recommendation != nullptr) {
        entry.model.bytes = entry.recommendation->bytes;
        entry.model.format = entry.recommendation->format();
        entry.model.parameters = parameterCount(entry.recommendation->spec);
    }
    return entry;
}

QString titleOfHubId(const QString& hubId) {
    return titleOf(absentEntry(hubId.toStdString()));
}

} // namespace

Library::Library(ModelOpener& opener, LocalShelf& local, QObject* parent)
    : QObject(parent), opener_(opener), local_(local) {
    const Downloads* downloads = &opener.downloads();
    connect(&local_, &LocalShelf::changed, this, &Library::entriesChanged);
    connect(&local_, &LocalShelf::failed, this, [this](const QString& error) {
        emit noticed({.title = tr("The search for models failed"), .text = error, .isProblem = true});
    });
    connect(downloads, &Downloads::listChanged, this, &Library::entriesChanged);
    connect(downloads, &Downloads::changed, this, &Library::statesChanged);
    connect(&opener, &ModelOpener::downloaded, this, &Library::announce);
    connect(downloads, &Downloads::arrived, this,
            [this](const QString& name, const QString& path, bool isNew) {
                if (isNew) {
                    local_.add(name, path);
                    refresh();
                }
            });
    connect(&opener, &ModelOpener::downloadFailed, this, [this](const QString& name, const QString& error) {
        emit noticed({.title = tr("Could not download %1").arg(titleOfHubId(name)),
                      .text = error,
                      .isProblem = true,
                      .choices = {{tr("Try again"), [this, name] { opener_.downloads().start(name); }}}});
    });
    connect(&opener, &ModelOpener::changed, this, [this] {
        if (isInUse_) {
            refresh();
            emit machineChanged();
        }
    });
}

void Library::refresh() {
    isInUse_ = true;
    local_.refresh(opener_.recent());
    planRecommended();
}

LibraryEntry Library::entryOf(const RecommendedModel& recommendation) const {
    const auto found = std::ranges::find(local_.models(), recommendation.hubId, &LocalModel::name);
    return found == local_.models().end() ? absentEntry(recommendation.hubId)
                                          : LibraryEntry{*found, &recommendation};
}

std::vector<LibraryEntry> Library::entries(Shelf shelf) const {
    std::vector<LibraryEntry> entries;
    if (shelf == Shelf::Recommended) {
        for (const RecommendedModel& recommendation : recommendedModels()) {
            entries.push_back(entryOf(recommendation));
        }
    } else {
        for (const LocalModel& model : local_.models()) {
            entries.push_back({model, recommendationNamed(model.name)});
        }
    }
    return withDownloads(std::move(entries));
}

std::vector<LibraryEntry> Library::withDownloads(std::vector<LibraryEntry> entries) const {
    for (const auto& download : opener_.downloads().all()) {
        if (const std::string name = download.first.toStdString(); !hasEntryNamed(entries, name)) {
            entries.insert(entries.begin(), absentEntry(name));
        }
    }
    return entries;
}

std::vector<LibraryEntry> Library::search(const QString& text) const {
    std::vector<LibraryEntry> found = entries(Shelf::Local);
    for (const RecommendedModel& recommendation : recommendedModels()) {
        if (!hasEntryNamed(found, recommendation.hubId)) {
            found.push_back(absentEntry(recommendation.hubId));
        }
    }
    const QString name = modelNameOf(text);
    const QStringList words = name.simplified().split(' ');
    std::erase_if(found, [&](const LibraryEntry& entry) {
        const QString about =
            QStringList{entry.name(), titleOf(entry), sourceOf(entry), factsOf(entry)}.join(' ');
        return !std::ranges::all_of(
            words, [&](const QString& word) { return about.contains(word, Qt::CaseInsensitive); });
    });
    if (hub::parseHubId(name.toStdString()) && !hasEntryNamed(found, name.toStdString())) {
        found.push_back(absentEntry(name.toStdString()));
    }
    return found;
}

const Download* Library::downloadOf(const LibraryEntry& entry) const {
    return opener_.downloads().find(entry.name());
}

const MachineFit* Library::fitOf(const LibraryEntry& entry) const {
    const auto found = fits_.find(entry.recommendation);
    return found == fits_.end() ? nullptr : &found->second;
}

EntryAction Library::actionOf(const LibraryEntry& entry) const {
    const Download* download = downloadOf(entry);
    if (download != nullptr && download->isRunning) {
        return EntryAction::Cancel;
    }
    if (entry.isLocal()) {
        const bool isOpen = opener_.current() && opener_.current()->model->folder == entry.model.path;
        return isOpen ? EntryAction::None : EntryAction::Open;
    }
    if (download == nullptr) {
        return EntryAction::Download;
    }
    return download->total == 0 && !download->error.isEmpty() ? EntryAction::Retry : EntryAction::Resume;
}

void Library::act(const LibraryEntry& entry) {
    const EntryAction action = actionOf(entry);
    if (action == EntryAction::Open) {
        opener_.open(entry.name());
    } else if (action == EntryAction::Cancel) {
        opener_.downloads().cancel(entry.name());
    } else if (action != EntryAction::None) {
        opener_.downloads().start(entry.name());
    }
}

void Library::discard(const LibraryEntry& entry) {
    opener_.downloads().discard(entry.name());
}

void Library::readCard(const LibraryEntry& entry, const std::function<void(const CardReading&)>& take) {
    const auto read = [entry, take, options = opener_.optionsForAnotherModel(),
                       devices = opener_.devices()](const Errand& errand) {
        CardReading reading;
        if (entry.isLocal() || entry.recommendation != nullptr) {
            reading.card = std::make_shared<const ModelCard>(
                entry.isLocal() ? lamella::readCard(entry.model.path) : entry.recommendation->card());
        }
        if (reading.card && !devices.empty()) {
            reading.fit = fitOnMachine(*reading.card, options, devices);
        }
        errand.deliver([take, reading] { take(reading); });
    };
    errands_.run("card", read, [take](const QString& error) { take({.error = error}); });
}

void Library::planRecommended() {
    if (opener_.devices().empty()) {
        return;
    }
    const auto plan = [this, options = opener_.optionsForAnotherModel(),
                       devices = opener_.devices()](const Errand& errand) {
        for (const RecommendedModel& model : recommendedModels()) {
            errand.deliver([this, key = &model, fit = fitOnMachine(model.card(), options, devices)] {
                fits_.insert_or_assign(key, fit);
                emit statesChanged();
            });
            Progress{.stop = errand.stop}.throwIfCancelled();
        }
    };
    errands_.run("fits", plan, [this](const QString&) {
        fits_.clear();
        emit statesChanged();
    });
}

void Library::announce(const QString& hubId) {
    emit noticed({.title = tr("%1 is ready").arg(titleOfHubId(hubId)),
                  .choices = {{tr("Open it"), [this, hubId] { opener_.open(hubId); }}}});
}

} // namespace lamella
