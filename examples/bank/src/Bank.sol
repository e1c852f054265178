// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

// This contract has faults on purpose. Do not deploy it.
contract Bank {
    address public owner = msg.sender;
    mapping(address => uint256) public owed;

    function setOwner(address next) external {
        owner = next;
    }

    function credit(address account) external payable {
        require(msg.sender == owner);
        owed[account] += msg.value;
    }

    function withdraw() external {
        (bool sent,) = msg.sender.call{value: owed[msg.sender]}("");
        require(sent);
        owed[msg.sender] = 0;
    }
}
