"""The faults. Each waits until it has really hit something, and counts what."""

import time
from collections import Counter

from quoting.enquiries.reasons import Reason
from tests.support.servers import wait_for
from tools.drill.stages import PATIENCE, Embedded

FOR_THE_BUDGET = f"enquiries_enquiry WHERE CAST(findings AS text) LIKE '%{Reason.DAILY_BUDGET}%'"


class Faults:
    def __init__(self, stage, customers, chance, longest_outage):
        self.stage, self.customers, self.chance = stage, customers, chance
        self.hits, self._longest_outage = Counter(), longest_outage

    def repertoire(self):
        common = [self.smtp_down, self.kill_in_a_mail, self.empty_broker]
        if isinstance(self.stage, Embedded):
            return [*common, self.kill_serve]
        return [*common, self.restart_database, self.restart_redis]

    def kill_in_a_model_call(self):
        self._spring(self.stage.host.trap, self._kill)
        self.hits["kills in the middle of a model call"] += 1
        self.stage.restart_workers()

    def kill_in_a_mail(self):
        self._spring(self.stage.post.trap, self._kill)
        self.hits["kills before the mail server's reply"] += 1
        self.stage.restart_workers()

    def spend_the_budget(self, burst, calls):
        """In bursts, so that many calls compete for the last cents."""
        for _ in range(0, 3 * calls, burst):
            self.customers.send(burst, by_form=True)
            self.customers.wait()
            wait_for(lambda: not self.stage.count("flows_run WHERE attempts = 0"), PATIENCE)
            if self.stage.count(FOR_THE_BUDGET):
                break
        self.stage.set_budget(1000)

    def smtp_down(self):
        self.stage.post.stop()
        before = self._failed_tries()
        self._keep_writing_until(lambda: self._failed_tries() > before)
        self._last()
        self.hits["SMTP outages"] += 1
        self.hits["tries at a mail that met one"] += self._failed_tries() - before
        self.stage.post.start()

    def empty_broker(self):
        """With the workers dead, since messages only wait in the broker when none takes them."""
        lost = 0
        while not lost:
            self._kill()
            self.customers.send(2, by_form=True)
            self.customers.wait()
            lost = self.stage.empty_broker()
            self.stage.restart_workers()
        self.hits["times the broker was emptied"] += 1
        self.hits["messages destroyed in it"] += lost

    def restart_redis(self):
        before = self.stage.count("flows_run")
        self.stage.broker.close()
        self.customers.send(2, by_form=True)
        self.customers.wait()
        self._last()
        self.hits["Redis restarts"] += 1
        self.hits["requests taken while it was down"] += self.stage.count("flows_run") - before
        self.stage.start_broker()
        self._see_each_worker_recover()

    def restart_database(self):
        crash, before = self.chance.random() < 0.5, len(self.customers.turned_back)
        self._spring(self.stage.host.trap, lambda _: self.stage.stop_database(crash))
        self.customers.send(by_form=True)
        wait_for(lambda: self.customers.turned_back[before:] or self.customers.bad_pages, PATIENCE)
        self._last()
        self.stage.start_database()
        self._see_each_worker_recover()
        self.hits["PostgreSQL restarts in the middle of a model call"] += 1
        self.hits["of which as after a crash"] += crash

    def kill_serve(self):
        before = len(self.customers.unreachable)
        self.customers.send(2)
        self.stage.kill_site()
        self.customers.send(by_form=True)
        wait_for(lambda: self.customers.unreachable[before:], PATIENCE)
        self.stage.start_site()
        self.hits["kills of `serve`, whose worker then left"] += 1

    def _see_each_worker_recover(self):
        """Before a later kill could hide that one had not."""
        calls, since = self.stage.host.calls, len(self.stage.host.calls)
        workers = set(self.stage.workers)
        self._keep_writing_until(lambda: {call.worker for call in calls[since:]} == workers, 3)

    def _failed_tries(self):
        failed = "flows_letter WHERE delivery = 'waiting' AND problem != '' AND lease = ''"
        return self.stage.rows(f"SELECT coalesce(sum(attempts), 0) FROM {failed}")[0][0]

    def _kill(self, worker=None):
        self.hits["workers killed with SIGKILL"] += self.stage.kill_workers(worker)

    def _spring(self, trap, action):
        trap.set(action)
        self._keep_writing_until(trap.sprung.is_set)

    def _keep_writing_until(self, condition, count=1):
        """One request may lead to no call or mail, so more follow, ever more slowly."""
        for pause in (2, 4, 8, 16, 32, 64, PATIENCE):
            self.customers.send(count, by_form=True)
            deadline = time.monotonic() + pause
            while time.monotonic() < deadline:
                if condition():
                    return
                time.sleep(0.05)
        raise TimeoutError("what the drill waits for does not happen")

    def _last(self):
        """An outage goes on, and customers keep writing."""
        for _ in range(self.chance.randint(0, 2 * self._longest_outage)):
            self.customers.send()
            time.sleep(0.5)
