#pragma once

#include "chat/notice.h"
#include "engine/engine.h"

#include <QHash>
#include <QObject>
#include <QStringList>

class QSettings;

namespace lamella {

/// Which model is open, and how. A choice takes effect, and is remembered, only once it has worked.
class ModelOpener : public QObject {
    Q_OBJECT

public:
    ModelOpener(Engine& engine, QSettings& settings);

    const std::optional<OpenModel>& current() const { return current_; }
    const SessionOptions& options() const { return options_; }
    const std::vector<DeviceInfo>& devices() const { return devices_; }
    /// As the last search found them.
    const std::vector<LocalModel>& localModels() const { return localModels_; }
    bool isOpening() const { return request_ != 0; }
    /// MODEL arguments, the latest first.
    QStringList recent() const;

    /// A `device` given here replaces the one in use, and is not remembered.
    void open(const QString& name, const std::string& device = {});
    /// Runs the model with other options. The chat stays.
    void change(const std::function<void(SessionOptions&)>& edit);
    void cancel();
    void findLocalModels() { engine_.findLocalModels(); }

signals:
    void changed();
    void openingChanged();
    void localModelsChanged();
    void progressed(const QString& title, const QString& text, double fraction);
    void noticed(const lamella::Notice& notice);

private:
    /// With no name, it is the open model.
    void attempt(const QString& name, const SessionOptions& options);
    void succeed(Request request, const OpenModel& model, const SessionOptions& options);
    void fail(const QString& error);
    void report(const Activity& activity);
    void remember(const Model& model);
    QString wantedTitle() const;

    Engine& engine_;
    QSettings& settings_;
    std::optional<OpenModel> current_;
    SessionOptions options_;
    std::string passingDevice_;
    std::vector<DeviceInfo> devices_;
    std::vector<LocalModel> localModels_;
    /// What each path was first opened as. A snapshot's or a manifest's own path means little to a reader.
    QHash<QString, QString> namesByPath_;
    Request request_ = 0;
    QString wantedName_;
    SessionOptions wantedOptions_;
};

} // namespace lamella
