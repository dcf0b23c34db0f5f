#include "shell/model_opener.h"

#include "widgets/figures.h"

#include <QDir>
#include <QFileInfo>
#include <QSettings>

#include <algorithm>

namespace lamella {

ModelOpener::ModelOpener(Engine& engine, QSettings& settings) : engine_(engine), settings_(settings) {
    options_.device = settings.value("engine/device", "auto").toString().toStdString();
    options_.exact = settings.value("engine/exact").toBool();
    options_.kvType =
        parseDType(settings.value("engine/cache").toString().toStdString()).value_or(options_.kvType);

    connect(&engine, &Engine::opened, this, &ModelOpener::succeed);
    connect(&engine, &Engine::failed, this, [this](Request request, const QString& error) {
        if (request == request_) {
            fail(error);
        }
    });
    connect(&engine, &Engine::progressed, this, [this](Request request, const Activity& activity) {
        if (request == request_) {
            report(activity);
        }
    });
    connect(&engine, &Engine::devicesFound, this, [this](const std::vector<DeviceInfo>& devices) {
        devices_ = devices;
        emit changed();
    });
    connect(&engine, &Engine::localModelsFound, this, [this](const std::vector<LocalModel>& models) {
        if (!std::ranges::equal(models, localModels_, {}, &LocalModel::path, &LocalModel::path)) {
            localModels_ = models;
            emit localModelsChanged();
        }
    });
}

QStringList ModelOpener::recent() const {
    return settings_.value("models/recent").toStringList();
}

void ModelOpener::open(const QString& name, const std::string& device) {
    SessionOptions options = options_;
    options.context = 0;
    if (!device.empty()) {
        options.device = device;
        passingDevice_ = device;
    }
    attempt(name, options);
}

void ModelOpener::change(const std::function<void(SessionOptions&)>& edit) {
    const bool awaitsModel = isOpening() || !current_;
    SessionOptions options = awaitsModel ? wantedOptions_ : options_;
    edit(options);
    attempt(awaitsModel ? wantedName_ : QString(), options);
}

void ModelOpener::cancel() {
    engine_.cancelOpen();
}

void ModelOpener::attempt(const QString& name, const SessionOptions& options) {
    wantedName_ = name;
    wantedOptions_ = options;
    if (devices_.empty()) {
        engine_.findDevices();
        engine_.findLocalModels();
    }
    request_ =
        name.isEmpty() && current_ ? engine_.reopen(current_->model, options) : engine_.open(name, options);
    emit openingChanged();
    emit progressed(tr("Opening %1").arg(wantedTitle()), {}, 0);
}

void ModelOpener::succeed(Request request, const OpenModel& model, const SessionOptions& options) {
    current_ = model;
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
    const QFileInfo file(wantedName_);
    const bool isPath = file.exists() && wantedName_ != "sample";
    const QString name =
        namesByPath_.value(wantedName_, isPath ? QDir::cleanPath(file.absoluteFilePath()) : wantedName_);
    namesByPath_.insert(QString::fromStdString(model.folder.string()), name);
    QStringList names = recent();
    names.prepend(name);
    names.removeDuplicates();
    settings_.setValue("models/recent", QStringList(names.mid(0, remembered)));
}

void ModelOpener::fail(const QString& error) {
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

void ModelOpener::report(const Activity& activity) {
    const QString title =
        activity.stage == Activity::Stage::Downloading ? tr("Downloading %1") : tr("Loading %1");
    if (activity.total > 0) {
        emit progressed(title.arg(wantedTitle()),
                        tr("%1 of %2").arg(bytesText(activity.done), bytesText(activity.total)),
                        static_cast<double>(activity.done) / static_cast<double>(activity.total));
    }
}

QString ModelOpener::wantedTitle() const {
    if (wantedName_.isEmpty() && current_) {
        return QString::fromStdString(current_->model->name);
    }
    const QString name = namesByPath_.value(wantedName_, wantedName_);
    return name == "sample" ? tr("the sample") : name.section('/', -1, -1, QString::SectionSkipEmpty);
}

} // namespace lamella
