"""The faults. Each waits until it has really hit something, and counts what."""

import time
from collections import Counter
from collections.abc import Callable
from random import Random

from quoting.enquiries.reasons import Reason
from tests.support.servers import wait_for
from tools.drill.customers import Customers
from tools.drill.deployments import TIMEOUT_SECONDS, Deployment, Distributed, Embedded
from tools.drill.servers import Hook

STOPPED_BY_BUDGET = f"enquiries_enquiry WHERE CAST(findings AS text) LIKE '%{Reason.DAILY_BUDGET}%'"


class Faults:
    def __init__(
        self, deployment: Deployment, customers: Customers, rng: Random, max_outage_seconds: int
    ) -> None:
        self.deployment, self.customers, self.rng = deployment, customers, rng
        self._max_outage_seconds = max_outage_seconds
        self.hits: Counter[str] = Counter()

    def available(self) -> list[Callable[[], None]]:
        common = [self.smtp_down, self.kill_in_a_mail, self.empty_broker]
        if isinstance(self.deployment, Embedded):
            return [*common, self.kill_serve]
        return [*common, self.restart_database, self.restart_redis]

    def kill_in_a_model_call(self) -> None:
        self._run_at_hook(self.deployment.host.hook, self._kill)
        self.hits["kills in the middle of a model call"] += 1
        self.deployment.restart_workers()

    def kill_in_a_mail(self) -> None:
        self._run_at_hook(self.deployment.smtp.hook, self._kill)
        self.hits["kills before the mail server's reply"] += 1
        self.deployment.restart_workers()

    def spend_the_budget(self, burst: int, calls: int) -> None:
        """Send requests until the budget is spent, in bursts so that calls compete for its end."""
        for _ in range(0, 3 * calls, burst):
            self.customers.send(burst, by_form=True)
            self.customers.wait()
            wait_for(
                lambda: not self.deployment.count("flows_run WHERE attempts = 0"), TIMEOUT_SECONDS
            )
            if self.deployment.count(STOPPED_BY_BUDGET):
                break
        self.deployment.set_budget(1000)

    def smtp_down(self) -> None:
        self.deployment.smtp.stop()
        before = self._failed_tries()
        self._keep_writing_until(lambda: self._failed_tries() > before)
        self._prolong_outage()
        self.hits["SMTP outages"] += 1
        self.hits["tries at a mail that met one"] += self._failed_tries() - before
        self.deployment.smtp.start()

    def empty_broker(self) -> None:
        """Kill the workers, so that messages wait in the broker, then destroy those messages."""
        lost = 0
        while not lost:
            self._kill()
            self.customers.send(2, by_form=True)
            self.customers.wait()
            lost = self.deployment.empty_broker()
            self.deployment.restart_workers()
        self.hits["times the broker was emptied"] += 1
        self.hits["messages destroyed in it"] += lost

    def restart_redis(self) -> None:
        assert isinstance(self.deployment, Distributed)
        before = self.deployment.count("flows_run")
        self.deployment.broker.close()
        self.customers.send(2, by_form=True)
        self.customers.wait()
        self._prolong_outage()
        self.hits["Redis restarts"] += 1
        self.hits["requests taken while it was down"] += self.deployment.count("flows_run") - before
        self.deployment.start_broker()
        self._wait_for_each_worker()

    def restart_database(self) -> None:
        deployment = self.deployment
        assert isinstance(deployment, Distributed)
        crash, before = self.rng.random() < 0.5, len(self.customers.refused)
        self._run_at_hook(deployment.host.hook, lambda _: deployment.stop_database(crash))
        self.customers.send(by_form=True)
        wait_for(
            lambda: self.customers.refused[before:] or self.customers.bad_pages, TIMEOUT_SECONDS
        )
        self._prolong_outage()
        deployment.start_database()
        self._wait_for_each_worker()
        self.hits["PostgreSQL restarts in the middle of a model call"] += 1
        self.hits["of which as after a crash"] += crash

    def kill_serve(self) -> None:
        assert isinstance(self.deployment, Embedded)
        before = len(self.customers.unreachable)
        self.customers.send(2)
        self.deployment.kill_site()
        self.customers.send(by_form=True)
        wait_for(lambda: self.customers.unreachable[before:], TIMEOUT_SECONDS)
        self.deployment.start_site()
        self.hits["kills of `serve`, whose worker then left"] += 1

    def _wait_for_each_worker(self) -> None:
        """Wait for a model call from each worker, before a later kill can hide a stuck one."""
        calls, since = self.deployment.host.calls, len(self.deployment.host.calls)
        workers = set(Distributed.workers)
        self._keep_writing_until(lambda: {call.worker for call in calls[since:]} == workers, 3)

    def _failed_tries(self) -> int:
        failed = "flows_letter WHERE delivery = 'waiting' AND problem != '' AND lease = ''"
        return int(self.deployment.rows(f"SELECT coalesce(sum(attempts), 0) FROM {failed}")[0][0])

    def _kill(self, worker: str | None = None) -> None:
        self.hits["workers killed with SIGKILL"] += self.deployment.kill_workers(worker)

    def _run_at_hook(self, hook: Hook, action: Callable[..., None]) -> None:
        hook.set(action)
        self._keep_writing_until(hook.fired.is_set)

    def _keep_writing_until(self, condition: Callable[[], bool], count: int = 1) -> None:
        """Send requests, ever more slowly, until it holds: one may lead to no call or mail."""
        for pause in (2, 4, 8, 16, 32, 64, TIMEOUT_SECONDS):
            self.customers.send(count, by_form=True)
            deadline = time.monotonic() + pause
            while time.monotonic() < deadline:
                if condition():
                    return
                time.sleep(0.05)
        raise TimeoutError("what the drill waits for does not happen")

    def _prolong_outage(self) -> None:
        """Wait for a random time, while customers keep writing."""
        for _ in range(self.rng.randint(0, 2 * self._max_outage_seconds)):
            self.customers.send()
            time.sleep(0.5)
