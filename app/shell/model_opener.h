#pragma once

#include "chat/notice.h"
#include "engine/engine.h"
#include "library/downloads.h"

#include <QHash>
#include <QObject>
#include <QStringList>

class QSettings;

namespace lamella {

struct LayerPlace {
    DeviceInfo device;
    Range layers;

    std::uint32_t count() const { return layers.end - layers.begin; }
};

/// Which model is open, and how. A choice takes effect, and is remembered, only once it has worked.
class ModelOpener : public QObject {
    Q_OBJECT

public:
    ModelOpener(Engine& engine, QSettings& settings);

    const std::optional<OpenModel>& current() const { return current_; }
    bool isOnSample() const;
    const SessionOptions& options() const { return options_; }
    /// `options`, without what was chosen for the open model alone.
    SessionOptions optionsForAnotherModel() const;
    const std::vector<DeviceInfo>& devices() const { return devices_; }
    /// Where the open model's layers are: one place, or the processor and then a GPU.
    const std::vector<LayerPlace>& places() const { return places_; }
    Downloads& downloads() { return downloads_; }
    bool isOpening() const { return isLocating_ || request_ != 0; }
    /// MODEL arguments, the latest first.
    QStringList recent() const;

    /// A `device` given here replaces the one in use, and is not remembered. The download of a model that was
    /// asked for earlier goes on, but it no longer opens by itself.
    void open(const QString& name, const std::string& device = {});
    /// Runs the model with other options. The chat stays.
    void change(const std::function<void(SessionOptions&)>& edit);
    void cancel();

signals:
    void changed();
    void placesChanged();
    void openingChanged();
    void progressed(const QString& title, const QString& text, double fraction);
    void noticed(const lamella::Notice& notice);
    /// Of a download that no `open` waits for.
    void downloaded(const QString& hubId);
    void downloadFailed(const QString& hubId, const QString& error);

private:
    void followEngine();
    void followPlaces(const MemoryUse& use);
    void followDownloads();
    bool awaits(const QString& name) const { return isLocating_ && name == wantedName_; }
    /// With no name, it is the open model.
    void attempt(const QString& name, const SessionOptions& options);
    void succeed(Request request, const OpenModel& model, const SessionOptions& options);
    void fail(const QString& error);
    void remember(const Model& model);
    QString wantedTitle() const;

    Engine& engine_;
    QSettings& settings_;
    Downloads downloads_;
    std::optional<OpenModel> current_;
    SessionOptions options_;
    std::string passingDevice_;
    std::vector<DeviceInfo> devices_;
    std::vector<LayerPlace> places_;
    /// What each path was first opened as. A snapshot's or a manifest's own path means little to a reader.
    QHash<QString, QString> namesByPath_;
    /// A model's files are located first, and the engine is then asked to load them.
    bool isLocating_ = false;
    Request request_ = 0;
    QString wantedName_;
    SessionOptions wantedOptions_;
};

/// The MODEL argument in what was typed or pasted: without blanks, quotes or `file://`, and a Hub link as its
/// id.
QString modelNameOf(const QString& text);

} // namespace lamella
