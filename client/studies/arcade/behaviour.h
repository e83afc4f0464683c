#pragma once

#include "client/studies/arcade/world.h"
#include "client/studies/statechart/machine.h"

namespace wayline::studies {

// Carries out ArcadeVocabulary() for one character.
class Behaviour : public statechart::Host {
 public:
  Behaviour(World& world, Character& self) : world_(world), self_(self) {}

  bool Check(statechart::Call condition) override;
  void Perform(statechart::Call action) override;
  statechart::Duration Delay(int named_delay) override;

 private:
  World& world_;
  Character& self_;
};

}  // namespace wayline::studies
