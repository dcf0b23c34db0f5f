#include "library/local_shelf.h"

#include "hub/hub.h"

#include <QDeadlineTimer>

#include <algorithm>
#include <tuple>

namespace lamella {
namespace {

std::vector<LocalModel> findShelfModels(const QStringList& recent, const Progress& progress) {
    std::vector<LocalModel> models = findLocalModels(progress);
    for (const SampleModel& sample : sampleModels) {
        models.push_back(localModelAt(locateModel(sample.name)));
        models.back().name = sample.name;
        models.back().title = sample.title;
    }
    for (const QString& name : recent) {
        std::error_code absent;
        if (!name.startsWith('/') || !std::filesystem::exists(name.toStdString(), absent)) {
            continue;
        }
        const std::filesystem::path path = name.toStdString();
        if (std::ranges::find(models, path, &LocalModel::path) == models.end()) {
            models.push_back(localModelAt(path));
        }
    }
    return models;
}

/// `found`, with what `known` has already read of the files that are unchanged.
std::vector<LocalModel> withKnownHeaders(std::vector<LocalModel> found,
                                         const std::vector<LocalModel>& known) {
    std::map<std::string, const LocalModel*> byName;
    for (const LocalModel& model : known) {
        byName[model.name] = &model;
    }
    const auto stamp = [](const LocalModel& model) {
        return std::tie(model.path, model.bytes, model.written);
    };
    for (LocalModel& model : found) {
        if (const LocalModel* former = byName[model.name];
            former != nullptr && stamp(*former) == stamp(model)) {
            model = *former;
        }
    }
    return found;
}

std::vector<LocalModel> inShelfOrder(const std::vector<LocalModel>& models) {
    std::multimap<std::tuple<bool, bool, bool, QString>, const LocalModel*> ordered;
    for (const LocalModel& model : models) {
        ordered.emplace(std::tuple(model.name != "sample", findSample(model.name) == nullptr,
                                   !model.problem.empty(), shortTitleOf(model).toLower()),
                        &model);
    }
    std::vector<LocalModel> sorted;
    sorted.reserve(models.size());
    for (const auto& entry : ordered) {
        sorted.push_back(*entry.second);
    }
    return sorted;
}

} // namespace

void LocalShelf::refresh(const QStringList& recent) {
    const auto search = [this, recent, known = models_](const Errand& errand) {
        constexpr int showMilliseconds = 250;
        const std::vector<LocalModel> found = findShelfModels(recent, {.stop = errand.stop});
        std::vector<LocalModel> models = withKnownHeaders(found, known);
        const auto show = [&](bool isComplete) {
            errand.deliver([this, isComplete, sorted = inShelfOrder(models)] { take(sorted, isComplete); });
        };
        QDeadlineTimer nextShow;
        for (std::size_t index = 0; index < models.size() && !errand.stop.stop_requested(); ++index) {
            if (nextShow.hasExpired()) {
                show(false);
                nextShow.setRemainingTime(showMilliseconds);
            }
            // A problem may lie in a file beside the weights, and have been mended.
            if (models[index].format.empty()) {
                models[index] = examined(found[index]);
            }
        }
        show(true);
    };
    isSearching_ = true;
    errands_.run("search", search, [this](const QString& error) {
        take(models_, true);
        emit failed(error);
    });
    emit changed();
}

void LocalShelf::add(const QString& hubId, const QString& path) {
    const std::string name = hubId.toStdString();
    std::erase_if(models_, [&](const LocalModel& model) { return model.name == name; });
    models_.push_back(
        {.name = name, .title = name, .store = ModelStore::HuggingFace, .path = path.toStdString()});
    take(inShelfOrder(models_), !isSearching_);
}

void LocalShelf::take(std::vector<LocalModel> models, bool isComplete) {
    models_ = std::move(models);
    isSearching_ = !isComplete;
    emit changed();
}

QString shortTitleOf(const LocalModel& model) {
    return QString::fromStdString(model.title).section('/', -1);
}

} // namespace lamella
