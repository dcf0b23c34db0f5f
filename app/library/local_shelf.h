#pragma once

#include "hub/local_models.h"
#include "library/errands.h"

#include <QStringList>

#include <vector>

namespace lamella {

/// The models on this computer, found in the background: first their names, then what their headers say.
class LocalShelf : public QObject {
    Q_OBJECT

public:
    /// The samples first and those that cannot run last; otherwise by name.
    const std::vector<LocalModel>& models() const { return models_; }
    bool isSearching() const { return isSearching_; }

    /// Looks in the stores, and at the paths among `recent`. Reads no header again whose file is unchanged.
    void refresh(const QStringList& recent);
    /// For a model that has just been downloaded, until a search finds it.
    void add(const QString& hubId, const QString& path);

signals:
    void changed();
    void failed(const QString& error);

private:
    void take(std::vector<LocalModel> models, bool isComplete);

    std::vector<LocalModel> models_;
    bool isSearching_ = false;
    Errands errands_{2};
};

/// Without its publisher.
QString shortTitleOf(const LocalModel& model);

} // namespace lamella
