#pragma once

#include "engine/requests.h"

#include <QObject>

#include <memory>

namespace lamella {

class Conversation;
class Engine;
class Inspector;
struct HeadScores;

/// The open model's head scores, for the badges. A model that scores in about a second is scored unasked,
/// when its first token is opened.
class HeadRoles : public QObject {
    Q_OBJECT

public:
    HeadRoles(Engine& engine, const Conversation& conversation, const Inspector& inspector);

    /// Null until they are known, and for any other model.
    std::shared_ptr<const HeadScores> of(const Model& model) const;
    void keep(const std::shared_ptr<const Model>& model, std::shared_ptr<const HeadScores> scores);
    bool isBusy() const { return request_ != 0; }

signals:
    void changed();

private:
    std::weak_ptr<const Model> model_;
    std::shared_ptr<const HeadScores> scores_;
    bool isDue_ = false;
    Request request_ = 0;
};

} // namespace lamella
