#include "shell/model_opener.h"

#include "hub/hub.h"
#include "hub/names.h"
#include "widgets/figures.h"

#include <QDir>
#include <QFileInfo>
#include <QSettings>
#include <QUrl>

#include <algorithm>

namespace lamella {

ModelOpener::ModelOpener(Engine& engine, QSettings& settings)
    : engine_(engine), settings_(settings), downloads_(settings) {
    options_.device = settings.value("engine/device", "auto").toString().toStdString();
    options_.exact = settings.value("engine/exact").toBool();
    options_.kvType =
        parseDType(settings.value("engine/cache").toString().toStdString()).value_or(options_.kvType);
    const QStringList pathsAndNames = settings.value("models/recentPaths").toStringList();
    for (qsizetype index = 0; index + 1 < pathsAndNames.size(); index += 2) {
        namesByPath_.insert(pathsAndNames[index], pathsAndNames[index + 1]);
    }
    for (const SampleModel& sample : sampleModels) {
        namesByPath_.insert(QString::fromStdString(locateModel(sample.name)), sample.name);
    }
    followEngine();
    followDownloads();
}

void ModelOpener::followEngine() {
    connect(&engine_, &Engine::opened, this, &ModelOpener::succeed);
    connect(&engine_, &Engine::failed, this, [this](Request request, const QString& error) {
        if (request == request_) {
            fail(error);
        }
    });
    connect(&engine_, &Engine::progressed, this, [this](Request request, const Activity& activity) {
        if (request == request_ && activity.total > 0) {
            emit progressed(tr("Loading %1").arg(wantedTitle()),
                            tr("%1 of %2").arg(bytesText(activity.done), bytesText(activity.total)),
                            static_cast<double>(activity.done) / static_cast<double>(activity.total));
        }
    });
    connect(&engine_, &Engine::memoryChanged, this, &ModelOpener::followPlaces);
    connect(&engine_, &Engine::devicesFound, this, [this](const std::vector<DeviceInfo>& devices) {
        devices_ = devices;
        emit changed();
    });
}

void ModelOpener::followPlaces(const MemoryUse& use) {
    const auto isSame = [](const DeviceMemory& part, const LayerPlace& place) {
        return part.device.id == place.device.id && part.layers == place.layers;
    };
    if (!std::ranges::equal(use.report.parts, places_, isSame)) {
        places_.clear();
        for (const DeviceMemory& part : use.report.parts) {
            places_.push_back({part.device, part.layers});
        }
        emit placesChanged();
    }
}

void ModelOpener::followDownloads() {
    connect(&downloads_, &Downloads::changed, this, [this](const QString& name) {
        if (const Download* download = downloads_.find(name); download != nullptr && awaits(name)) {
            emit progressed(tr("Downloading %1").arg(wantedTitle()), progressText(*download),
                            download->fraction());
        }
    });
    connect(&downloads_, &Downloads::arrived, this,
            [this](const QString& name, const QString& path, bool isNew) {
                if (awaits(name)) {
                    isLocating_ = false;
                    request_ = engine_.open(path, wantedOptions_);
                } else if (isNew) {
                    emit downloaded(name);
                }
            });
    connect(&downloads_, &Downloads::stopped, this, [this](const QString& name, const QString& error) {
        if (awaits(name)) {
            fail(error);
        } else if (!error.isEmpty() && downloads_.find(name) != nullptr) {
            emit downloadFailed(name, error);
        }
    });
}

bool ModelOpener::isOnSample() const {
    return current_ && current_->model->folder == locateModel("sample");
}

SessionOptions ModelOpener::optionsForAnotherModel() const {
    SessionOptions options = options_;
    options.context = 0;
    options.gpuLayers.reset();
    return options;
}

QStringList ModelOpener::recent() const {
    return settings_.value("models/recent").toStringList();
}

void ModelOpener::open(const QString& name, const std::string& device) {
    SessionOptions options = optionsForAnotherModel();
    if (!device.empty()) {
        options.device = device;
        passingDevice_ = device;
    }
    attempt(name, options);
}

void ModelOpener::change(const std::function<void(SessionOptions&)>& edit) {
    // A download may take an hour, and the open model is the one in use meanwhile.
    const bool isDownloading = isLocating_ && downloads_.find(wantedName_) != nullptr;
    const bool awaitsModel = !current_ || (isOpening() && !isDownloading);
    SessionOptions options = awaitsModel ? wantedOptions_ : options_;
    edit(options);
    attempt(awaitsModel ? wantedName_ : QString(), options);
}

void ModelOpener::cancel() {
    isLocating_ ? downloads_.cancel(wantedName_) : engine_.cancelOpen();
}

void ModelOpener::attempt(const QString& name, const SessionOptions& options) {
    wantedName_ = name;
    wantedOptions_ = options;
    if (devices_.empty()) {
        engine_.findDevices();
    }
    engine_.cancelOpen();
    isLocating_ = !name.isEmpty() || !current_;
    request_ = isLocating_ ? 0 : engine_.reopen(current_->model, options);
    emit openingChanged();
    emit progressed(tr("Opening %1").arg(wantedTitle()), {}, 0);
    if (isLocating_) {
        downloads_.locate(name);
    }
}

void ModelOpener::succeed(Request request, const OpenModel& model, const SessionOptions& options) {
    current_ = model;
    places_.clear();
    options_ = options;
    if (options.device != passingDevice_) {
        settings_.setValue("engine/device", QString::fromStdString(options.device));
    }
    settings_.setValue("engine/exact", options.exact);
    settings_.setValue("engine/cache", QString::fromStdString(std::string(nameOf(options.kvType))));
    if (request == request_) {
        if (!wantedName_.isEmpty()) {
            remember(*model.model);
        }
        request_ = 0;
        emit openingChanged();
    }
    emit changed();
}

void ModelOpener::remember(const Model& model) {
    constexpr int remembered = 8;
    // A file or a shard stands for its whole model, which is listed once.
    const QString folder = QString::fromStdString(model.folder.string());
    const bool isPath = findSample(wantedName_.toStdString()) == nullptr &&
                        (wantedName_.startsWith('~') || QFileInfo::exists(wantedName_));
    const QString name = isPath ? namesByPath_.value(folder, QDir::cleanPath(folder)) : wantedName_;
    namesByPath_.insert(folder, name);
    QStringList names = recent();
    names.prepend(name);
    names.removeDuplicates();
    names = names.mid(0, remembered);
    QStringList pathsAndNames;
    for (const auto& [path, known] : namesByPath_.asKeyValueRange()) {
        if (path != known && names.contains(known)) {
            pathsAndNames << path << known;
        }
    }
    settings_.setValue("models/recent", names);
    settings_.setValue("models/recentPaths", pathsAndNames);
}

void ModelOpener::fail(const QString& error) {
    isLocating_ = false;
    request_ = 0;
    emit openingChanged();
    if (error.isEmpty() && current_) {
        return;
    }
    Notice notice{.title =
                      error.isEmpty() ? tr("No model is open") : tr("Could not open %1").arg(wantedTitle()),
                  .text = error,
                  .isProblem = !error.isEmpty()};
    notice.choices.push_back({tr("Try again"), [this] { attempt(wantedName_, wantedOptions_); }});
    if (wantedOptions_.device != "auto" && !current_) {
        notice.choices.push_back({tr("Use the best device"), [this] {
                                      change([](SessionOptions& options) { options.device = "auto"; });
                                  }});
    } else if (wantedName_ != "sample" && !current_) {
        notice.choices.push_back({tr("Open the sample"), [this] { open("sample"); }});
    }
    emit noticed(notice);
}

QString ModelOpener::wantedTitle() const {
    if (wantedName_.isEmpty() && current_) {
        return QString::fromStdString(current_->model->name);
    }
    const QString name = namesByPath_.value(wantedName_, wantedName_);
    return name == "sample" ? tr("the sample") : name.section('/', -1, -1, QString::SectionSkipEmpty);
}

QString modelNameOf(const QString& text) {
    QString name = text.trimmed();
    if (name.size() > 1 && name.front() == name.back() && (name.front() == '"' || name.front() == '\'')) {
        name = name.mid(1, name.size() - 2);
    }
    if (name.startsWith("file://")) {
        return QUrl(name).toLocalFile();
    }
    const auto id = name.startsWith("https://") ? hub::parseHubId(name.toStdString()) : std::nullopt;
    return id ? QString::fromStdString(id->text()) : name;
}

} // namespace lamella
